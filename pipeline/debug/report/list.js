// Lists of any length, which draw only the rows in view. Text only ever enters the page as text
// nodes.

const ROW_HEIGHT = 18;
const $ = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

class List {
  // `drawRow` gives the element of a row.
  constructor(view, drawRow) {
    Object.assign(this, { view, drawRow, rows: [], cursor: -1, twin: null });
    this.window = element("div", "rows");
    this.spacer = element("div", "");
    view.append(this.window, this.spacer);
    view.onscroll = () => {
      if (this.twin && this.twin.view.scrollTop !== view.scrollTop) this.twin.view.scrollTop = view.scrollTop;
      this.draw();
    };
    new ResizeObserver(() => this.draw()).observe(view);
  }

  show(rows) {
    Object.assign(this, { rows, cursor: -1 });
    this.spacer.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.window.replaceChildren();
    this.draw();
  }

  get first() {
    return Math.floor(this.view.scrollTop / ROW_HEIGHT);
  }

  get visible() {
    return this.rows.slice(this.first, this.first + this.view.clientHeight / ROW_HEIGHT + 1);
  }

  draw() {
    const { first, visible } = this;
    this.window.style.top = `${first * ROW_HEIGHT}px`;
    this.window.replaceChildren(...visible.map(this.drawRow));
  }

  // Scrolls to the next run of rows that `wanted` accepts, going round. Returns whether there is one.
  seek(wanted, backwards = false) {
    const starts = this.rows.flatMap((row, index) =>
        wanted(row) && !(index > 0 && wanted(this.rows[index - 1])) ? [index] : []);
    if (backwards) starts.reverse();
    this.cursor = starts.find((index) => backwards ? index < this.cursor : index > this.cursor) ?? starts[0] ?? -1;
    if (this.cursor >= 0) this.view.scrollTop = this.cursor * ROW_HEIGHT - this.view.clientHeight / 3;
    this.view.onscroll();
    return this.cursor >= 0;
  }

  // Scrolls to the first such row, unless one is in view.
  reveal(wanted) {
    this.cursor = -1;
    return this.visible.slice(0, -1).some(wanted) || this.seek(wanted);
  }
}
