// What a user does in the report, for click_report.py. It goes by the page's elements alone.

const said = [];
const say = (name, value) => said.push(`${name}: ${value}`);
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent.replace(/\s+/g, " ").trim()).join(" | ");
const kinds = (values) => [...new Set(values)].sort().join(" ");
const pass = (title) => all(".stage").find((button) => button.firstChild.textContent === title);
const badge = (title) => pass(title).querySelector(".badge").textContent;

// Scrolls through a list until a row has this text.
function find(id, pattern) {
  for (let top = 0; top < $(id).scrollHeight; top += $(id).clientHeight / 2) {
    $(id).scrollTop = top;
    $(id).dispatchEvent(new Event("scroll"));
    const row = all(`#${id} .row:not(.removed)`).find((node) => pattern.test(node.textContent));
    if (row) return row;
  }
  throw new Error(`no row is like ${pattern}`);
}

function followLine(pattern) {
  say("title", document.title);
  say("first line", all("#source .row")[0].textContent);
  say("images", document.images.length);
  pass("promote-variables").click();
  say("first phi", find("code", /= phi /).textContent);
  find("source", pattern).click();
  say("stages without light", all(".stage:enabled").filter((button) => {
    button.click();
    return !all("#code .lit").length || !all("#graph .lit").length;
  }).length);
  say("last lit code", texts("#code .lit"));
  say("boxes", kinds(all(".cluster text").map((label) => label.textContent)));
  say("edges", kinds(all(".edge").map((edge) => edge.classList[1] ?? "")));
  say("conditions", kinds(all(".condition").map((label) => label.firstChild.textContent)));
  say("rows drawn", all(".row").length);
}

function explore() {
  say("warnings", `${texts("#warnings summary")}, open ${$("warnings").open}, errors ${!$("errors").hidden}`);
  say("overflow", document.documentElement.scrollWidth - innerWidth);

  find("code", /= fmul .*3\.0/).querySelector(".name").click();
  say("value", texts("#code .lit"));
  say("its uses", texts("#code .near"));
  say("its copies", badge("inline"));
  $("diff").click();
  pass("emit").click();
  say("at the end", texts("#code .lit"));

  pass("parse-hlsl").click();
  find("code", /= add i32/).querySelector(".name").click();
  say("folded", all(".badge").map((node) => node.textContent).filter((text) => text.startsWith("=")));

  find("code", /calls:9.* call float @Triple/).click();
  for (const title of ["promote-variables", "emit"]) {
    pass(title).click();
    say(`body after ${title}`, texts("#code .near"));
  }
  say("body in the source", texts("#source .near"));
  all("#code .near")[0].click();
  say("chain", texts("#chain"));

  $("search").value = "SECOND";
  $("search").dispatchEvent(new Event("input"));
  say("found", `${texts("#source .lit")} and ${texts("#code .lit")}`);

  $("diff").click();
  pass("promote-variables").click();
  pass("entry-points").dispatchEvent(new MouseEvent("click", { shiftKey: true }));
  say("sides", `${texts("#before-title")} and ${texts("#code-title")}`);
  find("code", /external global/);
  const [left, right] = ["before", "code"].map((id) =>
      all(`#${id} .row`).findIndex((row) => row.textContent.includes("external global")));
  say("lined up", left === right && $("before").getBoundingClientRect().right <= $("code").getBoundingClientRect().left);
  say("only before", find("before", /^/) && all("#before .removed").length > 0 && !all("#before .added").length);
}

function play(scenario) {
  try {
    scenario();
  } catch (error) {
    say("failed", error.stack);
  }
  document.body.replaceChildren(element("output", "", said.join("\n")));
}
