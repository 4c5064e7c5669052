// The unit after each pass that changed it. pipeline/debug/lineage.h says what the fields mean.

// A value, block, type, global or metadata node, as LLVM and SPIR-V spell them.
const NAME = /[%@](?:"[^"]*"|[\w.$-]+)|!\d+/g;

class Stage {
  constructor(fields, strings, previous) {
    Object.assign(this, fields, { strings, previous });
    this.constants = new Map(fields.constants);
    this.number = previous ? previous.number + 1 : 0;
  }

  text(line) {
    return this.strings[this.texts[line]];
  }

  // The names that a line defines.
  defined(line) {
    const text = this.text(line);
    if (/^(define|declare) /.test(text)) {
      return text.match(/@(?:"[^"]*"|[\w.$-]+)(?=\()|(?<= )%[\w.$-]+(?=[,)])/g) ?? [];
    }
    const [, name, label] = /^\s*(\S+|[%@]"[^"]*") = |^([\w.$-]+):/.exec(text) ?? [];
    return name ? [name] : label ? [`%${label}`] : [];
  }

  // The first line of a line's function in the IR, whose names are its own, and otherwise -1.
  scope(line) {
    if (this.scopes) return this.scopes[line];
    let current = -1;
    this.definitions = new Map();
    this.scopes = this.texts.map((_, index) => {
      if (this.text(index).startsWith("define ")) current = index;
      if (this.text(index) === "}") current = -1;
      for (const name of this.defined(index)) {
        this.definitions.set(`${name[0] === "%" ? current : -1}${name}`, index);
      }
      return current;
    });
    return this.scopes[line];
  }

  // The line that defines a name which `line` uses, or undefined.
  definition(name, line) {
    const scope = this.scope(line);
    return this.definitions.get(`${scope}${name}`) ?? this.definitions.get(`-1${name}`);
  }

  // The source's variable that a name holds, or nothing.
  variable(name, line) {
    const at = this.definition(name, line);
    if (at === undefined) return "";
    const values = this.defined(at).filter((defined) => defined[0] === "%");
    return this.strings[this.variables[at]].split(" ")[values.indexOf(name)] ?? "";
  }

  // What became of a set of the previous stage's lines.
  heirsOf(lines) {
    const copies = this.successions.filter(({ before }) => before.some((line) => lines.has(line)));
    const heirs = [...lines].map((line) => this.heirs[line]).filter((line) => line >= 0);
    return new Set([...heirs, ...copies.flatMap(({ after }) => after)]);
  }

  // The previous stage's lines that became these.
  originsOf(lines) {
    const copies = this.successions.filter(({ after }) => after.some((line) => lines.has(line)));
    const origins = this.heirs.flatMap((heir, line) => lines.has(heir) ? [line] : []);
    return new Set([...origins, ...copies.flatMap(({ before }) => before)]);
  }

  comparesWith(other) {
    return other !== undefined && (this.form === "ir") === (other.form === "ir");
  }

  // Rows of { stage, line, kind }, as stretches of { removed, added } that each end with the two rows
  // of a line that is the `same` after all the passes since `earlier`.
  changesSince(earlier) {
    const stretches = [{ removed: [], added: [] }];
    let next = 0;
    const removeUpTo = (end) => {
      for (; next < end; ++next) stretches.at(-1).removed.push({ stage: earlier, line: next, kind: "removed" });
    };
    this.texts.forEach((_, line) => {
      let old = line;
      for (let stage = this; stage !== earlier && old >= 0; stage = stage.previous) old = stage.same[old];
      if (old < 0) return stretches.at(-1).added.push({ stage: this, line, kind: "added" });
      removeUpTo(old);
      stretches.at(-1).same = [{ stage: earlier, line: next++, kind: "" }, { stage: this, line, kind: "" }];
      stretches.push({ removed: [], added: [] });
    });
    removeUpTo(earlier.texts.length);
    return stretches;
  }

  rows() {
    return this.texts.map((_, line) => ({ stage: this, line, kind: "" }));
  }
}

function unifiedRows(earlier, later) {
  return later.changesSince(earlier).flatMap(({ removed, added, same }) =>
      [...removed, ...added, ...same ? [same[1]] : []]);
}

// Two lists of one length.
function pairedRows(earlier, later) {
  const stretches = later.changesSince(earlier);
  return ["removed", "added"].map((kind, side) => stretches.flatMap((stretch) => {
    const length = Math.max(stretch.removed.length, stretch.added.length);
    const rows = Array.from({ length }, (_, index) => stretch[kind][index] ?? { kind: "filler" });
    return stretch.same ? [...rows, stretch.same[side]] : rows;
  }));
}
