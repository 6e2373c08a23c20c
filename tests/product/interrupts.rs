//! Ctrl-C and `kill`.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use crate::command_line::Desk;

/// SIGINT and SIGTERM.
pub(crate) const SIGNALS: [i32; 2] = [2, 15];
/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// The program at work. It does not outlive its test.
pub(crate) struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let ((reader, writer), (sender, lines)) = (std::io::pipe().unwrap(), mpsc::channel());
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        thread::spawn(move || BufReader::new(reader).lines().try_for_each(|line| sender.send(line.ok()?).ok()));
        Self { child, lines }
    }

    pub fn await_line(&mut self, part: &str) {
        while !self.lines.recv_timeout(PATIENCE).expect(part).contains(part) {}
    }

    pub fn stop(mut self, signal: i32) {
        Desk::new().shell(&format!("kill -{signal} {}", self.child.id()));
        assert_eq!(self.child.wait().unwrap().signal(), Some(signal));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

pub(crate) fn await_that(is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE);
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn an_interrupted_table_leaves_the_old_file_and_no_other() {
    for signal in SIGNALS {
        let desk = Desk::new();
        desk.write("t.csv", "old");
        let running = Running::start(&mut desk.command(&["table", "faulhaber", "--to", "5000", "-o", "t.csv"]));
        await_that(|| desk.names().iter().any(|name| desk.path(name).metadata().is_ok_and(|file| file.len() > 3)));
        running.stop(signal);
        assert_eq!((desk.names(), desk.read("t.csv")), (vec!["t.csv".to_owned()], "old".to_owned()));
    }
}

#[test]
fn an_interrupted_run_keeps_what_it_has_finished() {
    let desk = Desk::new();
    let slow = "prove digitsum(10, n^2) <= digitsum(10, n)^2\n".repeat(1000);
    desk.write("a.gnomon", format!("compute 6*7\ncompute binomal(5, 2)\n{slow}"));
    desk.write("old.md", "old");
    for (output, saved) in [("new.txt", "new.txt"), ("new.json", "new.json"), ("old.md", "old.partial.md")] {
        let certificate = format!("{output}.proofs");
        let mut running =
            Running::start(&mut desk.command(&["run", "a.gnomon", "-o", output, "--certificate", &certificate]));
        running.await_line("binomal");
        running.stop(SIGNALS[0]);
        let text = desk.read(saved);
        assert!(text.contains("42") && text.contains("interrupted before the end of a.gnomon"), "{text}");
        let checked = desk.run(&["check", &certificate]);
        assert!(checked.status == 3 && checked.out.contains("= 42    proved"));
    }
    assert_eq!((desk.read("old.md").as_str(), desk.names().len()), ("old", 8));
}
