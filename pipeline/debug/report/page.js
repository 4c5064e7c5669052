// The report's panes. Text only ever enters the page as text nodes, and long lists draw only the
// rows in view.

const ROW_HEIGHT = 18;
const $ = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// Shows rows of { number, text, kind, file, line }.
class List {
  constructor(view, isLit, onClick) {
    Object.assign(this, { view, isLit, onClick, rows: [], cursor: -1 });
    this.window = element("div", "rows");
    this.spacer = element("div", "");
    view.append(this.window, this.spacer);
    view.onscroll = () => this.draw();
    new ResizeObserver(() => this.draw()).observe(view);
  }

  show(rows) {
    Object.assign(this, { rows, cursor: -1 });
    this.spacer.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.draw();
  }

  draw() {
    const first = Math.floor(this.view.scrollTop / ROW_HEIGHT);
    const shown = this.rows.slice(first, first + this.view.clientHeight / ROW_HEIGHT + 2);
    this.window.style.top = `${first * ROW_HEIGHT}px`;
    this.window.replaceChildren(...shown.map((row) => {
      const node = element("div", `row ${row.kind} ${this.isLit(row) ? "lit" : ""}`,
          element("span", "number", row.number), row.text.slice(0, 2000));
      node.onclick = () => getSelection().isCollapsed && this.onClick(row);
      return node;
    }));
  }

  // Scrolls to the next run of rows that `wanted` accepts, going round. Returns whether there is one.
  seek(wanted) {
    const starts = (row, index) => wanted(row) && !(index > 0 && wanted(this.rows[index - 1]));
    const later = this.rows.findIndex((row, index) => index > this.cursor && starts(row, index));
    this.cursor = later >= 0 ? later : this.rows.findIndex(starts);
    if (this.cursor >= 0) this.view.scrollTop = this.cursor * ROW_HEIGHT - this.view.clientHeight / 3;
    this.draw();
    return this.cursor >= 0;
  }
}

class Page {
  constructor(data) {
    this.data = data;
    this.lit = null;
    const isLit = (row) => this.isLit(row);
    this.source = new List($("source"), isLit, (row) => this.light(row, this.code));
    this.code = new List($("code"), isLit, (row) => this.light(row, this.source));

    document.title = `${data.files[0]?.path} - weft report`;
    $("command").textContent = `${data.command} ${data.files[0]?.path} · ${data.target}`;
    Object.assign($("diagnostics"), { textContent: data.diagnostics, hidden: !data.diagnostics });
    $("file").append(...data.files.map((file) => new Option(file.path)));
    for (const stage of data.stages) $("stages").append(this.makeButton(stage));

    $("file").onchange = () => this.showFile();
    $("function").onchange = () => this.showGraph();
    $("zoom").oninput = () => this.zoom();
    $("diff").onchange = () => this.showStage(this.stage);
    $("next-change").onclick = () => this.code.seek((row) => row.kind);
    $("next-lit").onclick = () => this.code.seek(isLit);
    document.onkeydown = (event) => this.onKey(event);

    this.shown = data.stages.filter((stage) => stage.rows);
    this.showFile();
    if (this.shown.length) this.showStage(this.shown[0]);
  }

  isLit(row) {
    return row.line === this.lit?.line && row.file === this.lit.file;
  }

  makeButton(stage) {
    stage.count = element("span", "count");
    stage.button = element("button", stage.failed ? "stage failed" : "stage",
        element("span", "name", stage.title), stage.count, element("small", "", `${stage.ms.toFixed(2)} ms`));
    stage.button.disabled = !stage.rows;
    stage.button.title = `${stage.title}: ${stage.failed ? "failed" : stage.rows ? stage.form : "no change"}`;
    stage.button.onclick = () => this.showStage(stage);
    return stage.button;
  }

  onKey(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const next = this.shown[this.shown.indexOf(this.stage) + step];
    if (!next || event.target.matches("select, input")) return;
    event.preventDefault();
    this.showStage(next);
  }

  showFile() {
    const { path, text } = this.data.files[$("file").selectedIndex] ?? { text: "" };
    this.source.show(text.split("\n").map((line, index) =>
        ({ number: index + 1, text: line, kind: "", file: path, line: index + 1 })));
  }

  showStage(stage) {
    this.stage?.button.classList.remove("current");
    stage.button.classList.add("current");
    this.stage = stage;
    const { strings } = this.data;
    const diff = $("diff").checked;
    const rows = [];
    this.lines = [];  // those of the unit, which blocks refer to
    let added = 0;
    for (let i = 0; i < stage.rows.length; i += 4) {
      const [mark, text, file, line] = stage.rows.slice(i, i + 4);
      const row = {
        number: line || "",
        text: (diff ? "- +"[mark + 1] : " ") + strings[text],
        kind: diff ? ["removed", "", "added"][mark + 1] : "",
        file: strings[file],
        line,
      };
      if (mark >= 0) this.lines.push(row);
      if (mark >= 0 || diff) rows.push(row);
      if (mark > 0) ++added;
    }
    const removed = stage.rows.length / 4 - this.lines.length;
    $("stage-title").textContent = stage.title + (added + removed ? ` +${added} −${removed}` : "");
    this.code.show(rows);
    this.code.seek((row) => this.isLit(row)) || this.code.seek((row) => row.kind);

    const chosen = $("function").value;
    $("function").replaceChildren(...stage.graphs.map(({ name }) => new Option(name, name, false, name === chosen)));
    this.followLight();
    this.showGraph();
  }

  hasLight(block) {
    return this.lit !== null && this.lines.slice(block.first, block.end).some((row) => this.isLit(row));
  }

  // Chooses a function that has the lit line, unless the chosen one does.
  followLight() {
    const hasLight = (graph) => graph?.blocks.some((block) => this.hasLight(block));
    if (hasLight(this.stage.graphs[$("function").selectedIndex])) return;
    const index = this.stage.graphs.findIndex(hasLight);
    if (index >= 0) $("function").selectedIndex = index;
  }

  showGraph() {
    const graph = this.stage.graphs[$("function").selectedIndex];
    if (!graph) return $("graph").replaceChildren();
    if (this.drawing?.graph !== graph) this.drawing = { graph, ...drawGraph(graph.blocks) };
    $("graph").replaceChildren(this.drawing.picture);
    this.zoom();
    this.drawing.elements.forEach((node, index) => {
      const block = graph.blocks[index];
      node.classList.toggle("lit", this.hasLight(block));
      node.onclick = () => this.code.seek((row) => row === this.lines[block.first]);
    });
    $("graph").querySelector(".lit")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  zoom() {
    this.drawing?.picture.setAttribute("width", this.drawing.width * $("zoom").value / 100);
  }

  // Lights a source line everywhere, and brings it into view in the other list.
  light({ file, line }, other) {
    if (!line) return;
    this.lit = { file, line };
    const fileIndex = this.data.files.findIndex(({ path }) => path === file);
    if (fileIndex >= 0 && fileIndex !== $("file").selectedIndex) {
      $("file").selectedIndex = fileIndex;
      this.showFile();
    }
    for (const { rows, count } of this.shown) {
      let total = 0;
      for (let i = 0; i < rows.length; i += 4) {
        total += rows[i + 3] === line && rows[i] >= 0 && this.data.strings[rows[i + 2]] === file;
      }
      count.textContent = total || "";
    }
    other.cursor = -1;
    other.seek((row) => this.isLit(row));
    this.source.draw();
    this.code.draw();
    if (!this.stage) return;
    this.followLight();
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
