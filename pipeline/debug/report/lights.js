// What a click or a search picks out. Each light gives a class to a line of a stage, `code`, and of
// the source, `source`: "lit" for the thing itself, "near" for what goes with it, or "".

class Light {
  code() {
    return "";
  }

  source() {
    return "";
  }

  // What the list of passes shows beside a stage.
  badge(stage) {
    return stage.texts.reduce((count, _, line) => count + (this.code(stage, line) !== ""), 0) || "";
  }
}

const placeOf = (file, line) => `${line}:${file}`;

// A line of the source, or one call on it, with the bodies that were inlined there.
class LineLight extends Light {
  constructor(sites, { file, line, column }) {
    super();
    this.classes = [];
    this.places = new Map();
    for (const site of sites) {
      const isHere = site.file === file && site.line === line && (!column || site.column === column);
      this.classes.push(isHere ? "lit" : this.classes[site.caller] ? "near" : "");
      if (this.classes.at(-1)) this.places.set(placeOf(site.file, site.line), "near");
    }
    this.places.set(placeOf(file, line), "lit");
  }

  code(stage, line) {
    return this.classes[stage.sites[line]] ?? "";
  }

  source(file, line) {
    return this.places.get(placeOf(file, line)) ?? "";
  }
}

// A value: its definition and uses, what it came of, and what became of it.
class ValueLight extends Light {
  constructor(sites, stages, stage, line, name) {
    super();
    this.name = name;
    this.site = sites[stage.sites[line]];
    this.definitions = new Map([[stage, new Set([line])]]);
    this.constants = new Map();
    for (const later of stages.slice(stage.number + 1)) {
      const lines = this.definitions.get(later.previous);
      this.definitions.set(later, later.heirsOf(lines));
      this.constants.set(later, [...lines].map((old) => later.constants.get(old)).find(Boolean));
    }
    for (let later = stage; later.previous; later = later.previous) {
      this.definitions.set(later.previous, later.originsOf(this.definitions.get(later)));
    }
  }

  // Whether a name on a line is this value. A function's first line defines its parameters too.
  is(stage, name, line) {
    const at = stage.definition(name, line);
    return this.definitions.get(stage).has(at) && (name === this.name || stage.defined(at).length === 1);
  }

  code(stage, line) {
    if (this.definitions.get(stage).has(line)) return "lit";
    const uses = stage.text(line).split("; preds = ")[0].match(NAME) ?? [];
    return uses.some((name) => this.is(stage, name, line)) ? "near" : "";
  }

  source(file, line) {
    return this.site?.file === file && this.site.line === line ? "lit" : "";
  }

  badge(stage) {
    const constant = this.constants.get(stage);
    return this.definitions.get(stage).size || (constant ? `= ${constant}` : "");
  }
}

// The lines that hold a text, or define a variable whose name does, in any case.
class SearchLight extends Light {
  constructor(strings, query) {
    super();
    this.query = query.toLowerCase();
    this.found = strings.map((text) => this.finds(text));
  }

  finds(text) {
    return text.toLowerCase().includes(this.query);
  }

  code(stage, line) {
    return this.found[stage.texts[line]] || this.found[stage.variables[line]] ? "lit" : "";
  }

  source(file, line, text) {
    return this.finds(text) ? "lit" : "";
  }
}
