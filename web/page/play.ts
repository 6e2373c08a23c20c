// The Play tab: the choice of a game and its start, and each move's trip to the engine.

import { drawBoard } from "./board";
import { byId, part, sentence, typeset } from "./dom";
import { Engine, Refusal, Stopped } from "./engine";
import type { Board, Game, GameRecord, Player } from "./protocol";

const engine = new Engine();
const [setup, table, message] = [byId("setup", HTMLFormElement), part("board"), part("play-message")];
const [menu, first] = [byId("game", HTMLSelectElement), byId("first", HTMLSelectElement)];
const position = byId("position", HTMLInputElement);

let source: string | undefined;
let games: Game[] = [];
/** The game in progress, and its entry in the menu. */
let current: { label: string; record: GameRecord; board: Board } | undefined;

/** The engine words a refusal for the command line, which also takes these two commands. */
const COMMANDS = /[,;] or \S*hint\S*, or \S*quit[^\s.]*/;

/** Positions to try, since the rules may ask for coordinates that rise, fall or agree. */
function starts({ name, coordinates, starts }: Game): string[] {
  const count = coordinates.length;
  const patterns = [
    (place: number) => Math.max(1, 18 - 7 * place),
    (place: number) => 1 + (place * (place + 3)) / 2 + 15 * Number(place === count - 1),
    () => 10,
    () => 1,
  ];
  return [
    ...starts,
    ...patterns.map((pattern) => `${name}(${coordinates.map((_, place) => pattern(place)).join(", ")})`),
  ];
}

/** Runs one request of the person's in place of any other. */
async function attempt(work: () => Promise<void>) {
  engine.stop();
  message.replaceChildren();
  table.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    if (error instanceof Stopped) return;
    message.textContent = sentence(error);
  }
  table.ariaBusy = "false";
}

function show(record: GameRecord, board: Board) {
  if (board.standing.kind === "refused")
    return message.replaceChildren(typeset(board.standing.words.replace(COMMANDS, "")));
  current = { label: menu.value, record, board };
  const replay = (moves: string[]) => {
    const next = { ...record, moves };
    void attempt(async () => show(next, await engine.call("play", next)));
  };
  const hadFocus = table.contains(document.activeElement);
  const actions = {
    move: (typed: string) => replay([...record.moves, typed]),
    undo: record.moves.length > 0 ? () => replay(record.moves.slice(0, -1)) : undefined,
    restart: () => replay([]),
  };
  table.replaceChildren(...drawBoard(board, /[^\s(]+/.exec(record.position)?.[0] ?? "", actions));
  if (hadFocus) table.querySelector<HTMLElement>(".position")?.focus();
}

/** Starts from the first of the positions that can be played. */
async function start(positions: string[]) {
  table.replaceChildren();
  const exercise = games[menu.selectedIndex]?.exercise ?? null;
  for (const [place, one] of positions.entries()) {
    const record = { source: source ?? "", position: one, exercise, first: first.value as Player, moves: [] };
    const isLast = place + 1 === positions.length;
    position.value = one;
    try {
      const board = await engine.call("play", record);
      if (board.standing.kind === "open" || isLast) return show(record, board);
    } catch (error) {
      if (isLast || !(error instanceof Refusal)) throw error;
    }
  }
}

function listStarts() {
  part("starts").replaceChildren(...(games[menu.selectedIndex]?.starts ?? []).map((one) => new Option(one)));
}

async function choose(kept: string[] = []) {
  const game = games[menu.selectedIndex];
  if (!game) return;
  listStarts();
  await start([...kept, ...starts(game)]);
}

/** Goes on with the game in progress, if the new text gives it the same rules and the same course. */
async function resume(text: string): Promise<boolean> {
  if (current?.label !== menu.value) return false;
  const course = ({ rules, history, standing }: Board) => JSON.stringify([rules, history, standing.kind]);
  const [record, before] = [{ ...current.record, source: text }, course(current.board)];
  try {
    const board = await engine.call("play", record);
    if (course(board) !== before) return false;
    position.value = record.position;
    show(record, board);
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** Offers the games of a text. */
export function offer(text: string) {
  if (text === source) return;
  source = text;
  table.replaceChildren();
  void attempt(async () => {
    const chosen = current?.label ?? menu.value;
    games = await engine.call("games", { source: text });
    const labels = games.map(({ name, coordinates, exercise }) => {
      return `${name}(${coordinates.join(", ")})${exercise ? `, exercise ${exercise}` : ""}`;
    });
    menu.replaceChildren(...labels.map((label) => new Option(label, label, false, label === chosen)));
    setup.hidden = games.length === 0;
    part("no-game").hidden = games.length > 0;
    if (await resume(text)) listStarts();
    else await choose(labels.includes(chosen) ? [position.value] : []);
  });
}

menu.onchange = () => {
  current = undefined;
  void attempt(choose);
};
first.onchange = () => setup.requestSubmit();
setup.onsubmit = (event) => {
  event.preventDefault();
  current = undefined;
  void attempt(() => start([position.value]));
};
part("play-stop").onclick = () => {
  engine.stop();
  table.ariaBusy = "false";
};
