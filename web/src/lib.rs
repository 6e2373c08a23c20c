//! gnomon as WebAssembly, for the playground. The worker writes a request in JSON where `reserve` says, and calls
//! `answer`, which calls its `reply`. `page/protocol.ts` has the same messages.

mod game;
mod sheet;

use std::cell::RefCell;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use sheet::{Format, Sheet, Text};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn reply(start: *const u8, length: usize);
    safe fn milliseconds() -> f64;
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Request {
    Functions,
    /// Takes up a new text.
    Begin {
        text: Text,
        seconds: u64,
    },
    /// The next finding on it.
    Next,
    /// Its findings so far.
    Write {
        format: Format,
    },
    Check {
        certificate: String,
    },
    Games {
        source: String,
    },
    Play(game::Record),
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Value(Value),
    Refusal(String),
    Panic(String),
}

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static SHEET: RefCell<Option<Sheet>> = const { RefCell::new(None) };
}

#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    REQUEST.set(vec![0; length]);
    REQUEST.with_borrow_mut(|bytes| bytes.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn answer() {
    std::panic::set_hook(Box::new(|panic| send(&Reply::Panic(panic.to_string()))));
    let request = serde_json::from_slice(&REQUEST.take()).map_err(|error| error.to_string());
    send(&request.and_then(serve).map_or_else(Reply::Refusal, Reply::Value));
}

fn send(message: &Reply) {
    let bytes = serde_json::to_vec(message).expect("every key is a string");
    reply(bytes.as_ptr(), bytes.len());
}

fn now() -> Duration {
    Duration::from_micros((milliseconds() * 1000.0) as u64)
}

fn serve(request: Request) -> Result<Value, String> {
    let with_sheet = |work: &dyn Fn(&mut Sheet) -> Value| {
        SHEET.with_borrow_mut(|sheet| sheet.as_mut().map(work)).ok_or_else(|| "there is no text".to_owned())
    };
    match request {
        Request::Functions => Ok(gnomon::function_names().collect()),
        Request::Begin { text, seconds } => {
            let mut options = gnomon::Options::default();
            options.clock = Some(now);
            options.timeout = Duration::from_secs(seconds);
            SHEET.set(Some(Sheet::new(text, options)));
            Ok(Value::Null)
        }
        Request::Next => with_sheet(&|sheet| json!(sheet.advance())),
        Request::Write { format } => with_sheet(&|sheet| sheet.write(format).into()),
        Request::Check { certificate } => Ok(json!(sheet::check(&certificate).map_err(|error| error.to_string())?)),
        Request::Games { source } => Ok(json!(game::list(&source))),
        Request::Play(record) => Ok(json!(record.replay().map_err(|error| error.to_string())?)),
    }
}
