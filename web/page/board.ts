// A position of a game, with the moves to click and the moves so far.

import { button, element, typeset } from "./dom";
import type { Board, Choices } from "./protocol";

/** A larger pile is shown by its number alone. */
const MOST_COUNTERS = 100;

export interface Actions {
  move(typed: string): void;
  /** Absent before the first move. */
  undo?: () => void;
  restart(): void;
}

function pile({ name, size }: Board["piles"][number]) {
  const counters = Array.from({ length: Number(size) <= MOST_COUNTERS ? Number(size) : 0 }, () => element("i"));
  return element(
    "div",
    { className: "pile" },
    typeset(name),
    element("strong", {}, size),
    element("span", { className: "counters", ariaHidden: "true" }, ...counters),
  );
}

/** The engine takes a move in a sum as `Take(9) -> Take(7)`, and one in a single game as bare numbers. */
function typing({ moves, hasMore }: Choices, game: string, actions: Actions) {
  const example = moves[0]?.typed;
  const isSingle = example?.includes("->") === false;
  const placeholder = example ? `such as ${isSingle ? `${game}(${example})` : example}` : "";
  const field = element("input", { placeholder, required: true, autocapitalize: "off" });
  const label = element("label", {}, hasMore ? "Only some moves are listed. Type any other:" : "Or type one:", field);
  const form = element("form", { className: "row" }, label, element("button", {}, "Move"));
  form.onsubmit = (event) => {
    event.preventDefault();
    const [, name, numbers = ""] = /^\s*([^\s(]+)\s*(\(.*)/.exec(field.value) ?? [];
    actions.move(isSingle && name?.toLowerCase() === game.toLowerCase() ? numbers : field.value);
  };
  return form;
}

function choices({ moves, hint, best }: Choices, actions: Actions, controls: HTMLElement): Node[] {
  const list = element("div", { className: "moves" });
  const advice = element("p", { className: "hint", role: "status" });
  const fill = (isHinted: boolean) => {
    const all = isHinted && best && !moves.some(({ typed }) => typed === best.typed) ? [...moves, best] : moves;
    const rows = [...Map.groupBy(all, ({ within }) => within)].map(([within, own]) => {
      const buttons = own.map(({ typed, target }) => {
        const made = button(typeset(target), () => actions.move(typed));
        made.value = typed;
        made.classList.toggle("best", isHinted && typed === best?.typed);
        return made;
      });
      const lead = element("span", { className: "lead" }, "Change ", typeset(within), " to reach");
      return element("div", { role: "group", ariaLabel: lead.textContent }, lead, ...buttons);
    });
    list.replaceChildren(...rows);
  };
  fill(false);
  controls.prepend(
    button("Hint", () => {
      advice.replaceChildren(typeset(hint));
      fill(true);
      list.querySelector<HTMLElement>(".best")?.focus();
    }),
  );
  return [element("h3", {}, "Your move"), controls, advice, list];
}

export function drawBoard(
  { rules, method, state, piles, history, standing }: Board,
  game: string,
  actions: Actions,
): Node[] {
  const undo = button("Take back", () => actions.undo?.());
  undo.disabled = !actions.undo;
  const again = button("Start again", () => actions.restart());
  const controls = element("div", { className: "row" }, undo, again);
  const told = ({ isYours, words }: Board["history"][number]) =>
    element("li", { className: isYours ? "yours" : "mine" }, typeset(words));
  const turn =
    standing.kind === "open"
      ? [...choices(standing, actions, controls), typing(standing, game, actions)]
      : [
          element(
            "p",
            { className: `upshot ${"youWin" in standing && standing.youWin ? "proved" : "refuted"}` },
            typeset(standing.words),
          ),
        ];
  const all = element("details", {}, element("summary", {}, "All the moves"), element("ol", {}, ...history.map(told)));
  return [
    element("pre", {}, rules),
    element("p", {}, typeset(method)),
    element("ul", { className: "history" }, ...history.slice(-2).map(told)),
    element("div", { className: "position", tabIndex: -1 }, element("p", {}, typeset(state)), ...piles.map(pile)),
    ...turn,
    ...(standing.kind === "open" ? [] : [controls]),
    ...(history.length > 2 ? [all] : []),
  ];
}
