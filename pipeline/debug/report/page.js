// The report's panes.

const MAX_ROW_LENGTH = 2000, MAX_FILE_NAME = 16;
const baseName = (path) => path.split(/[/\\]/).at(-1);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// A click that ends the selection of some text is none.
function onClick(node, action) {
  node.onclick = (event) => {
    event.stopPropagation();
    if (getSelection().isCollapsed) action();
  };
  return node;
}

class Page {
  constructor({ command, target, diagnostics, files, strings, sites, stages }) {
    Object.assign(this, { files, strings, light: new Light(), stages: [], other: undefined });
    this.sites = sites.map(([file, line, column, name, caller]) => ({ file, line, column, name, caller }));
    this.source = new List($("source"), (row) => this.drawSourceRow(row));
    this.code = new List($("code"), (row) => this.drawCodeRow(row));
    this.before = new List($("before"), (row) => this.drawCodeRow(row));

    this.hint = $("chain").textContent;
    const path = files[0]?.path ?? "";
    document.title = `${path} - weft report`;
    $("name").textContent = baseName(path);
    $("command").textContent = $("command").title = `${command} · ${target}`;
    this.showDiagnostics(diagnostics);
    $("file").append(...files.map((file) => Object.assign(new Option(baseName(file.path)), { title: file.path })));
    for (const fields of stages) this.addStage(fields);
    const widest = this.sites.reduce((width, site) => Math.max(width, this.gutter(site).length), 0);
    document.body.style.setProperty("--gutter", `${widest + 2}ch`);

    $("file").onchange = () => this.showFile();
    $("function").onchange = () => this.showGraph();
    $("zoom").oninput = () => this.zoom();
    $("diff").onchange = () => this.showCode();
    $("other").onchange = () => this.compare(this.stages[$("other").selectedIndex - 1]);
    $("search").oninput = () => this.search();
    $("next-change").onclick = () => this.code.seek((row) => row.kind);
    $("next-lit").onclick = (event) => this.nextLit(event.shiftKey);
    document.onkeydown = (event) => this.onKey(event);

    this.showFile();
    this.stage = this.stages[0];
    this.showCode();
  }

  showDiagnostics(diagnostics) {
    const [errors, warnings] = [true, false].map((error) =>
        diagnostics.filter((item) => item.error === error).map(({ text }) => text));
    Object.assign($("errors"), { textContent: errors.join(""), hidden: !errors.length });
    $("warnings").hidden = !warnings.length;
    $("warnings").append(element("summary", "", plural(warnings.length, "warning")), element("pre", "", warnings.join("")));
  }

  addStage(fields) {
    const badge = element("span", "badge");
    const button = element("button", fields.failed ? "stage failed" : "stage",
        element("span", "title", fields.title), badge, element("small", "", fields.ms.toFixed(2)));
    button.title = `${fields.title}: ${fields.failed ? "failed" : fields.texts ? fields.form : "no change"}`;
    button.disabled = !fields.texts;
    $("stages").append(button);
    if (!fields.texts) return;
    const stage = Object.assign(new Stage(fields, this.strings, this.stages.at(-1)), { button, badge });
    this.stages.push(stage);
    $("other").append(new Option(stage.title));
    button.onclick = (event) => event.shiftKey ? this.compare(stage) : this.select(stage);
  }

  onKey(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.key === "Escape") {
      this.shine(new Light());
    } else if (event.key === "Enter" && event.target === $("search")) {
      this.nextLit(event.shiftKey);
    } else if (event.key === "/" && event.target !== $("search")) {
      $("search").focus();
    } else if (step && !event.target.matches("select, #zoom")) {
      this.select(this.stages[this.stage?.number + step] ?? this.stage);
    } else {
      return;
    }
    event.preventDefault();
  }

  // Rows.

  gutter({ file, line }) {
    const name = baseName(file).replace(/\.\w+$/, "");
    return `${name.length > MAX_FILE_NAME ? `…${name.slice(1 - MAX_FILE_NAME)}` : name}:${line}`;
  }

  sourceClass = ({ file, line, text }) => this.light.source(file, line, text);
  codeClass = ({ stage, line }) => stage ? this.light.code(stage, line) : "";

  drawSourceRow(row) {
    const node = element("div", `row ${this.sourceClass(row)}`,
        element("span", "gutter", row.line), row.text.slice(0, MAX_ROW_LENGTH));
    return onClick(node, () => this.lightLine(row));
  }

  drawCodeRow(row) {
    const { stage, line, kind } = row;
    if (!stage) return element("div", "row filler");
    const site = this.sites[stage.sites[line]];
    const gutter = element("span", "gutter", site ? this.gutter(site) : "");
    gutter.title = this.chain(site).map((at) => `${at.file}:${at.line}:${at.column}`).join("\ninlined at ");
    const node = element("div", `row ${kind} ${this.codeClass(row)}`,
        gutter, element("span", "mark", { added: "+", removed: "−" }[kind] ?? " "), ...this.drawText(row));
    return onClick(node, () => site && this.lightLine(site, this.callsFunction(row), site));
  }

  drawText({ stage, line }) {
    const text = stage.text(line).slice(0, MAX_ROW_LENGTH);
    const parts = [];
    let end = 0;
    for (const { 0: name, index } of text.matchAll(new RegExp(`${NAME.source}|^[\\w.$-]+(?=:)`, "g"))) {
      const key = /^[%@!]/.test(name) ? name : `%${name}`;
      if (stage.definition(key, line) === undefined) continue;
      const node = element("span", this.light.is?.(stage, key, line) ? "name chosen" : "name", name);
      const variable = stage.variable(key, line);
      if (variable) node.append(element("var", "", variable));
      parts.push(text.slice(end, index), onClick(node, () => this.lightName(stage, key, line)));
      end = index + name.length;
    }
    return [...parts, text.slice(end)];
  }

  callsFunction({ stage, line }) {
    const callee = /\bcall .*?(@(?:"[^"]*"|[\w.$-]+))\(/.exec(stage.text(line))?.[1];
    return stage.text(stage.definition(callee, line))?.startsWith("define ") ?? false;
  }

  // A site and the calls that it was inlined through.
  chain(site) {
    const sites = [];
    for (; site; site = this.sites[site.caller]) sites.push(site);
    return sites;
  }

  // Panes.

  showFile() {
    const { path, text } = this.files[$("file").selectedIndex] ?? { text: "" };
    this.source.show(text.split("\n").map((line, index) => ({ file: path, line: index + 1, text: line })));
  }

  select(stage) {
    this.stage = stage;
    this.showCode();
  }

  compare(stage) {
    this.other = stage;
    $("other").selectedIndex = stage ? stage.number + 1 : 0;
    this.showCode();
    this.showLitSource();
  }

  showCode() {
    if (!this.stage) return;
    const [earlier, later] = this.other ? [this.other, this.stage].sort((a, b) => a.number - b.number)
                                        : [this.stage.previous, this.stage];
    const diff = $("diff").checked && later.comparesWith(earlier);
    const [left, right] = !diff ? [this.other ? earlier.rows() : [], later.rows()]
                        : this.other ? pairedRows(earlier, later) : [[], unifiedRows(earlier, later)];
    const count = (kind) => [...left, ...right].filter((row) => row.kind === kind).length;
    $("code-title").textContent = later.title;
    $("counts").textContent = diff ? `+${count("added")} −${count("removed")}` : "";
    $("before-title").textContent = earlier?.title;
    document.body.classList.toggle("comparing", Boolean(this.other));
    for (const stage of this.stages) {
      stage.button.classList.toggle("current", stage === this.stage);
      stage.button.classList.toggle("other", stage === this.other);
    }
    [this.before.twin, this.code.twin] = this.other && diff ? [this.code, this.before] : [null, null];
    this.shown = later;
    this.before.show(left);
    this.code.show(right);
    this.showLitCode() || this.code.seek((row) => row.kind);

    const chosen = $("function").value;
    $("function").replaceChildren(...later.graphs.map(({ name }) => new Option(name, name, false, name === chosen)));
    this.showLitGraph();
  }

  showGraph() {
    const graph = this.shown?.graphs[$("function").selectedIndex];
    if (!graph) return $("graph").replaceChildren();
    if (this.drawing?.graph !== graph) this.drawing = { graph, ...drawGraph(graph.blocks) };
    $("graph").replaceChildren(this.drawing.picture);
    this.zoom();
    this.drawing.elements.forEach((node, index) => {
      const block = graph.blocks[index];
      node.classList.toggle("lit", this.hasLight(block));
      node.onclick = () => this.code.seek((row) => row.stage === this.shown && row.line === block.first);
    });
    ($("graph").querySelector(".lit") ?? this.drawing.elements[0]).scrollIntoView({ block: "center", inline: "center" });
  }

  zoom() {
    this.drawing?.picture.setAttribute("width", this.drawing.width * $("zoom").value / 100);
  }

  // Lights.

  lightLine({ file, line, column }, onlyThisCall = false, site = undefined) {
    this.shine(new LineLight(this.sites, { file, line, column: onlyThisCall && column }), site);
  }

  lightName(stage, name, line) {
    const definition = stage.definition(name, line);
    const site = this.sites[stage.sites[line]];
    if (name[0] === "@" && site && stage.text(definition).startsWith("define ")) return this.lightLine(site, true, site);
    const light = new ValueLight(this.sites, this.stages, stage, definition, name);
    this.shine(light, light.site);
  }

  search() {
    const query = $("search").value;
    this.shine(query ? new SearchLight(this.strings, query) : new Light());
  }

  // `site` is the one to explain.
  shine(light, site) {
    this.light = light;
    if (!light.query) $("search").value = "";
    for (const stage of this.stages) stage.badge.textContent = stage.badge.title = light.badge(stage);
    $("chain").replaceChildren(...this.chain(site).flatMap((at, index) => [index ? " inlined at " : "",
      onClick(element("a", "", `${baseName(at.file)}:${at.line}${at.name ? ` in ${at.name}` : ""}`),
          () => this.lightLine(at, index > 0, at))]));
    if (!site) $("chain").append(this.hint);
    this.showLitSource();
    this.showLitCode();
    for (const list of [this.source, this.before, this.code]) list.draw();
    this.showLitGraph();
  }

  nextLit(backwards) {
    this.code.seek(this.codeClass, backwards);
    if (this.light.query) this.source.seek(this.sourceClass, backwards);
  }

  showLitSource() {
    const isLit = (row) => this.sourceClass(row) === "lit";
    if (this.source.reveal(isLit)) return;
    const index = this.files.findIndex(({ path, text }) =>
        text.split("\n").some((line, number) => isLit({ file: path, line: number + 1, text: line })));
    if (index < 0) return;
    $("file").selectedIndex = index;
    this.showFile();
    this.source.seek(isLit);
  }

  showLitCode() {
    const reveal = (list) => list.reveal((row) => this.codeClass(row) === "lit") || list.reveal(this.codeClass);
    return this.code.twin ? reveal(this.code) || reveal(this.before) : [this.before, this.code].map(reveal)[1];
  }

  hasLight({ first, end }) {
    for (let line = first; line < end; ++line) if (this.light.code(this.shown, line)) return true;
    return false;
  }

  // Chooses a function that has something lit, unless the chosen one does.
  showLitGraph() {
    const hasLight = (graph) => graph?.blocks.some((block) => this.hasLight(block));
    const graphs = this.shown?.graphs ?? [];
    const index = hasLight(graphs[$("function").selectedIndex]) ? -1 : graphs.findIndex(hasLight);
    if (index >= 0) $("function").selectedIndex = index;
    this.showGraph();
  }
}

async function readData() {
  const text = $("data").textContent;
  if (text.startsWith("{")) return JSON.parse(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const ready = readData().then((data) => new Page(data));
