// Draws a control-flow graph. Each construct (before `structurize`, each convergence region) is a
// box, laid out from the inside out: its blocks and inner boxes go into layers, and an edge that
// passes a layer gets a slot of its own there, so that it runs between the blocks.

const BLOCK_HEIGHT = 24, LAYER_GAP = 30, GAP = 14, PADDING = 14, MAX_SLOTS = 60;

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Gives the outermost box and an item for each block. A box is an item with `items` and `links`.
function nest(blocks) {
  const structured = blocks.some((block) => block.merge >= 0);
  const root = { items: [], links: [], depth: 0 };
  const boxes = new Map();
  const add = (parent, item) => {
    Object.assign(item, { parent, depth: parent.depth + 1, order: parent.items.length });
    parent.items.push(item);
    return item;
  };
  const items = blocks.map((block, index) => {
    let parent = boxes.get(structured ? block.construct : block.region) ?? root;
    if (structured ? block.merge >= 0 : block.loop) {
      const label = !structured ? "region" : block.continues >= 0 ? "loop" : "selection";
      parent = add(parent, { items: [], links: [], label });
      boxes.set(index, parent);
    }
    const name = block.name.length > 28 ? block.name.slice(0, 27) + "…" : block.name;
    return add(parent, { block, name, width: 7.3 * name.length + 18, height: BLOCK_HEIGHT });
  });
  return { root, items };
}

// An edge runs downwards, as a link in each box that it leaves, and one in the box that holds both ends.
function connect(items, from, to, kind, condition) {
  const edge = { top: items[Math.min(from, to)], bottom: items[Math.max(from, to)], kind, links: [] };
  Object.assign(edge, { upwards: to <= from, condition, shift: 0 });
  let [a, b] = [edge.top, edge.bottom];
  const link = (target) => {
    edge.links.push({ from: a, to: target, slots: [] });
    a.parent.links.push(edge.links.at(-1));
  };
  while (a.parent !== b.parent) {
    if (b.depth > a.depth) {
      b = b.parent;
    } else {
      link(null);
      a = a.parent;
    }
  }
  if (a.order < b.order) link(b);
  return edge;
}

function layersOf(box) {
  for (const item of box.items) Object.assign(item, { layer: 0, above: [] });
  box.links.sort((a, b) => a.from.order - b.from.order);
  for (const { from, to } of box.links) if (to) to.layer = Math.max(to.layer, from.layer + 1);
  const layers = [];
  for (const item of box.items) (layers[item.layer] ??= []).push(item);
  for (const link of box.links) {
    const end = link.to ? link.to.layer : layers.length;
    let last = link.from;
    for (let layer = last.layer + 1; layer < end && end - link.from.layer < MAX_SLOTS; ++layer) {
      last = { parent: box, width: 0, height: 0, above: [last], isSlot: true };
      layers[layer].push(last);
      link.slots.push(last);
    }
    link.to?.above.push(last);
  }
  return layers;
}

// Puts each item near the middle of those above it. `x` is an item's middle, within its box.
function layOut(box) {
  for (const item of box.items) if (item.items) layOut(item);
  const layers = layersOf(box);
  let y = PADDING + 4, left = Infinity, right = -Infinity;
  for (const layer of layers) {
    for (const item of layer) {
      const blocks = item.above.filter((above) => !above.isSlot);
      const guides = blocks.length ? blocks : item.above;
      item.wanted = guides.reduce((sum, above) => sum + above.x, 0) / (guides.length || 1);
    }
    layer.sort((a, b) => a.wanted - b.wanted);
    let edge = -Infinity, drift = 0, weight = 0, height = 0;
    for (const item of layer) {
      item.x = Math.max(item.wanted, edge + GAP + item.width / 2);
      edge = item.x + item.width / 2;
      const pull = item.isSlot ? 0.05 : 1;
      drift += pull * (item.x - item.wanted);
      weight += pull;
      height = Math.max(height, item.height);
    }
    for (const item of layer) {
      Object.assign(item, { x: item.x - drift / weight, y, layerHeight: height });
      left = Math.min(left, item.x - item.width / 2);
      right = Math.max(right, item.x + item.width / 2);
    }
    y += height + LAYER_GAP;
  }
  box.width = Math.max(right - left + 2 * PADDING, 80);
  box.height = y - LAYER_GAP + PADDING;
  box.all = layers.flat();
  for (const item of box.all) item.x -= (left + right) / 2;
}

function makeAbsolute(box) {
  for (const item of box.all) {
    item.x += box.x;
    item.y += box.y;
    if (item.items) makeAbsolute(item);
  }
}

// From the edge's start to its end.
function pointsOf({ top, bottom, links, kind, upwards, shift }) {
  const offset = { merge: 12, continues: -12, back: -6 }[kind] ?? 0;
  const points = [[top.x + (upwards ? offset : offset + shift), top.y + top.height]];
  for (const { from, slots } of links) {
    points.push([points.at(-1)[0], from.y + from.layerHeight]);
    for (const slot of slots) points.push([slot.x, slot.y], [slot.x, slot.y + slot.layerHeight]);
  }
  points.push([bottom.x + offset, bottom.y]);
  return upwards ? points.reverse() : points;
}

// The two ways out of a branch start apart, with their conditions beside them. Those of a switch have
// theirs where they end.
function drawConditions(edges) {
  const heading = (edge) => pointsOf(edge).find(([x], _, [start]) => x !== start[0])?.[0] ?? edge.top.x;
  if (edges.length === 2) edges.sort((a, b) => heading(a) - heading(b));
  return edges.map((edge, index) => {
    const side = edges.length === 2 && index === 0 ? -1 : 1;
    if (edges.length === 2) edge.shift = 6 * side;
    const [x, y] = pointsOf(edge).at(edges.length === 2 ? 0 : -1);
    const below = edges.length === 2 !== edge.upwards;
    const text = edge.condition.length > 12 ? `${edge.condition.slice(0, 11)}…` : edge.condition;
    return svg("text", { class: "condition", x: x + 9 * side, y: y + (below ? 10 : -4), "text-anchor": side < 0 ? "end" : "start" },
        text, svg("title", {}, edge.condition));
  });
}

function pathOf(edge) {
  const { top, bottom } = edge;
  if (top === bottom) {
    return `M${top.x + top.width / 2},${top.y + 18} c22,10 22,-22 0,-12`;
  }
  const points = pointsOf(edge);
  return points.map(([x, y], index) => {
    if (index === 0) return `M${x},${y}`;
    const [lastX, lastY] = points[index - 1];
    return y === lastY && x === lastX ? "" : `C${lastX},${(lastY + y) / 2} ${x},${(lastY + y) / 2} ${x},${y}`;
  }).join(" ");
}

function drawBoxes(box, picture) {
  for (const { x, y, width, height, label, ...inner } of box.items.filter((item) => item.items)) {
    picture.append(svg("g", { class: "cluster" },
        svg("rect", { x: x - width / 2, y, width, height, rx: 8 }),
        svg("text", { x: x - width / 2 + 6, y: y + 12 }, label)));
    drawBoxes(inner, picture);
  }
}

// Gives the picture, and the element of each block.
function drawGraph(blocks) {
  const { root, items } = nest(blocks);
  const exits = blocks.map((block, index) => [
    ...block.next.map((next, way) => connect(items, index, next, next <= index ? "back" : "", block.conditions[way])),
    ...["merge", "continues"].filter((kind) => block[kind] >= 0)
        .map((kind) => connect(items, index, block[kind], kind)),
  ]);
  layOut(root);
  Object.assign(root, { x: root.width / 2, y: 0 });
  makeAbsolute(root);

  const picture = svg("svg", { viewBox: `0 0 ${root.width} ${root.height}` },
      svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" },
          svg("path", { d: "M0,0 L8,4 L0,8 z", fill: "context-stroke" })));
  drawBoxes(root, picture);
  const conditions = exits.flatMap((edges) => drawConditions(edges.filter((edge) => edge.condition)));
  for (const edge of exits.flat()) picture.append(svg("path", { class: `edge ${edge.kind}`, d: pathOf(edge) }));
  for (const condition of conditions) picture.append(condition);
  const hues = new Map();
  const elements = items.map(({ block, name, x, y, width, height }, index) => {
    const element = svg("g", { class: "block" }, svg("title", {}, block.name),
        svg("rect", { x: x - width / 2, y, width, height, rx: 4 }),
        svg("text", { x, y: y + height / 2 }, name));
    if (block.loop) hues.set(index, 210 + 77 * hues.size);
    const hue = hues.get(block.loop ? index : block.region);
    if (hue) element.style.setProperty("--tint", `light-dark(hsl(${hue} 85% 89%), hsl(${hue} 45% 26%))`);
    picture.append(element);
    return element;
  });
  return { picture, elements, width: root.width };
}
