// Joins the parts of the page.

import { Desk } from "./desk";
import { button, byId, part, sentence } from "./dom";
import { Engine, Stopped } from "./engine";
import { download, stem } from "./files";
import { learnFunctions } from "./language";
import { share } from "./link";
import { dismiss, notify } from "./notices";
import { Paper } from "./paper";
import * as play from "./play";
import * as printer from "./printer";
import type { Format } from "./protocol";
import { Runner } from "./runner";
import * as shelf from "./shelf";
import * as status from "./status";
import * as tabs from "./tabs";

const TYPING_PAUSE = 300;
const ENDINGS: Record<Format, string> = {
  latex: "-solutions.tex",
  html: "-solutions.html",
  "worksheet-latex": "-worksheet.tex",
  "worksheet-html": "-worksheet.html",
  certificate: ".cert.json",
  lean: ".lean",
};

const solutions = new Paper(part("solutions-paper"), ({ from }) => desk.editor.focus(from));
const worksheet = new Paper(part("worksheet-paper"));
/** Whether the solution of the statement that was edited last is still to be scrolled to. */
let isFollowing = false;
let playTimer: number | undefined;

const runner = new Runner({
  outdated() {
    for (const view of [solutions, worksheet, desk.editor]) view.outdate();
    status.working([]);
  },
  found: status.working,
  typeset(page, questions, findings) {
    solutions.show(page, findings);
    worksheet.show(questions);
    desk.editor.mark(findings, desk.text.syntax);
    isFollowing &&= !solutions.reveal(desk.editor.cursor);
  },
  ended(findings, error) {
    for (const paper of [solutions, worksheet]) paper.trim();
    desk.editor.mark(findings, desk.text.syntax);
    status.ended(findings, error);
    if (error) printer.cancel();
    else printer.release();
  },
});

const desk: Desk = new Desk({
  opened(text) {
    printer.cancel();
    isFollowing = false;
    for (const paper of [solutions, worksheet]) paper.clear();
    runner.take(text);
    offerGames();
  },
  edited(text) {
    printer.cancel();
    isFollowing = true;
    runner.take(text, TYPING_PAUSE);
    clearTimeout(playTimer);
    playTimer = window.setTimeout(offerGames, TYPING_PAUSE);
  },
  moved: () => solutions.reveal(desk.editor.cursor),
});

const selectTab = tabs.connect(offerGames);

function offerGames() {
  if (tabs.current() === "play") play.offer(desk.text.source);
}

async function save(format: Format) {
  const name = stem(desk.text.name) + ENDINGS[format];
  notify(`Preparing ${name}…`);
  try {
    download(name, await runner.write(format));
    dismiss();
  } catch (error) {
    notify(error instanceof Stopped ? `The work did not finish, so ${name} was not written.` : sentence(error));
  }
}

function openFirst(files: FileList | null | undefined, event: Event) {
  if (!files?.[0]) return;
  event.preventDefault();
  void desk.openFile(files[0]);
}

const chooser = byId("chooser", HTMLInputElement);
chooser.onchange = (event) => {
  openFirst(chooser.files, event);
  chooser.value = "";
};
addEventListener("drop", (event) => openFirst(event.dataTransfer?.files, event));
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener("paste", (event) => {
  if (!event.clipboardData?.getData("text/plain")) openFirst(event.clipboardData?.files, event);
});

part("new").onclick = () => {
  desk.open({ name: "untitled.gnomon", source: "", syntax: "gnomon" });
  selectTab("solutions");
  desk.editor.focus();
};
part("open").onclick = () => chooser.click();
part("share").onclick = () => void share(desk.text);
part("print").onclick = printer.request;
part("stop").onclick = () => (status.state() === "working" ? runner.stop() : runner.take(desk.text));
for (const choice of part("downloads").querySelectorAll("button")) {
  choice.onclick = () => {
    part("downloads").hidePopover();
    if (choice.value) void save(choice.value as Format);
    else download(desk.text.name, desk.text.source);
  };
}
for (const choice of part("no-game").querySelectorAll("button")) {
  choice.onclick = () => desk.open(shelf.find(choice.value) ?? desk.text);
}
for (const sample of part("guide").querySelectorAll("pre")) {
  const text = { name: "from-the-guide.gnomon", source: `${sample.textContent}\n`, syntax: "gnomon" } as const;
  sample.before(
    button("Try it", () => {
      desk.open(text);
      selectTab("solutions");
      part("solutions").focus();
    }),
  );
}
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  if (event.key === "Enter") runner.take(desk.text);
  else if (event.key === "." && status.state() === "working") runner.stop();
  else if (event.key === "o") chooser.click();
  else if (event.key === "s") download(desk.text.name, desk.text.source);
  else return;
  event.preventDefault();
});

void desk.arrive();
// If the engine cannot be loaded, the runner says so.
new Engine().call("functions", {}).then(learnFunctions, () => undefined);
// Fonts are otherwise fetched when first used, and by then the network may be gone.
document.fonts.forEach((font) => void font.load());
