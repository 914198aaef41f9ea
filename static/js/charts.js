// Draws each figure[data-chart] in the page's colours, and saves it as SVG or PNG.
"use strict";

const darkMode = matchMedia("(prefers-color-scheme: dark)");
const THEMES = {
  light: { surface: "#ffffff", text: "#1d2329", grid: "#e8eae6", line: "#a9b0b6" },
  dark: { surface: "#1d2127", text: "#e4e7eb", grid: "#303741", line: "#66707c" },
};
const SAVED_WIDTH = 1100;
const FONT = 'system-ui, -apple-system, "Segoe UI", "Noto Sans", sans-serif';

// Its cells keep room for their figures, so on a narrow screen it scrolls.
function heatMap(data, layout, colours, width) {
  const [rows, columns] = [layout.yaxis.tickvals.length, layout.xaxis.tickvals.length];
  const names = 16 + 7 * Math.max(...layout.yaxis.ticktext.flatMap((name) => name.split("<br>")).map((line) => line.length));
  const cell = Math.min(Math.max((width - names) / columns, 36), 110);
  const upright = 7 * Math.max(...layout.xaxis.ticktext.map((name) => name.length));
  const top = upright > cell ? Math.min(upright, 200) + 12 : 30;
  Object.assign(layout.xaxis, { tickangle: upright > cell ? -90 : 0, fixedrange: true, zeroline: false });
  Object.assign(layout.yaxis, { fixedrange: true, zeroline: false });
  data[0].textfont.size = cell < 50 ? 11 : 13;
  return {
    data,
    layout: {
      ...layout,
      width: names + cell * columns,
      height: top + 34 * rows + 8,
      margin: { t: top, r: 0, b: 8, l: names },
      font: { family: FONT, size: 12, color: colours.text },
      paper_bgcolor: colours.surface,
      // The figures are dark in both schemes, also in a cell without a colour.
      plot_bgcolor: THEMES.light.surface,
    },
  };
}

function styled(figure, theme, width) {
  const { data, layout } = JSON.parse(figure.querySelector("script").textContent);
  const colours = THEMES[theme];
  if (figure.dataset.chart === "heat") return heatMap(data, layout, colours, width);
  const wide = width > 760;
  const dark = figure.dataset.darkColours.split(" ");
  const bars = figure.dataset.chart === "bars";
  for (const [place, trace] of data.entries()) {
    if (bars) {
      if (theme === "dark") trace.marker.color = dark[place];
      continue;
    }
    if (theme === "dark") trace.line.color = dark[place];
    trace.marker.color = trace.line.color;
    trace.marker.line = { width: trace.marker.symbol.endsWith("-open") ? 1.6 : 0 };
  }
  for (const axis of [layout.xaxis, layout.yaxis]) {
    Object.assign(axis, { gridcolor: colours.grid, linecolor: colours.line, zeroline: false, automargin: true });
    // On a touch screen, dragging must scroll the page.
    axis.fixedrange = bars || !wide;
  }
  if (bars) Object.assign(layout.yaxis, { showgrid: false, ticklabelstandoff: 8 });
  if (figure.dataset.chart === "categories" && layout.xaxis.categoryarray.length > width / 110) {
    Object.assign(layout.xaxis, { tickangle: wide ? -45 : -90, tickfont: { size: wide ? 12 : 9 } });
  }
  for (const shape of layout.shapes ?? []) shape.line = { color: colours.line, width: 1 };
  return {
    data,
    layout: {
      ...layout,
      width,
      height: bars ? 70 + 34 * data[0].y.length : wide ? 480 : 380 + 20 * data.flatMap((trace) => trace.name.split("<br>")).length,
      margin: { t: 12, r: 8, b: 8, l: 8 },
      font: { family: FONT, size: wide ? 13 : 11, color: colours.text },
      paper_bgcolor: colours.surface,
      plot_bgcolor: colours.surface,
      dragmode: wide ? "zoom" : false,
      showlegend: !bars,
      legend: wide
        ? { maxwidth: 0.3, itemwidth: 45 }
        : { orientation: "h", yref: "container", y: 0, yanchor: "bottom", maxheight: 0.5, itemwidth: 45 },
    },
  };
}

function draw(figure) {
  const plot = figure.querySelector(".plot");
  const { data, layout } = styled(figure, darkMode.matches ? "dark" : "light", plot.clientWidth);
  return Plotly.react(plot, data, layout, { displayModeBar: false, showSendToCloud: false });
}

// Plotly neither wraps text nor takes it literally.
function lines(text, font, width) {
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font });
  const made = [];
  for (const word of text.trim().split(/\s+/)) {
    const longer = `${made.at(-1)} ${word}`;
    if (made.length && ruler.measureText(longer).width < width - 60) made[made.length - 1] = longer;
    else made.push(word);
  }
  return made.map((line) => Object.assign(document.createElement("p"), { textContent: line }).innerHTML);
}

// Away from the page, only the image can tell its setting, its track and the reason for a gap.
function addHeading(layout, figure) {
  const title = `${figure.querySelector("h2").textContent}: ${figure.dataset.source}`;
  const heading = [
    ...lines(title, `bold ${layout.font.size}px ${FONT}`, layout.width).map((line) => `<b>${line}</b>`),
    ...lines(figure.querySelector("figcaption").textContent, `${layout.font.size}px ${FONT}`, layout.width),
  ];
  const room = Math.ceil(heading.length * layout.font.size * 1.3) + 16;
  layout.height += room;
  layout.margin.t += room;
  layout.title = {
    text: heading.join("<br>"), font: layout.font,
    x: 0.01, xanchor: "left", y: 1 - 24 / layout.height, yanchor: "top",
  };
}

// A saved chart goes into a paper, so it is light and wide whatever the screen.
function save(figure, format) {
  const saved = styled(figure, "light", SAVED_WIDTH);
  figure.querySelector(".plot").data.forEach((trace, place) => {
    saved.data[place].visible = trace.visible !== "legendonly";
  });
  addHeading(saved.layout, figure);
  const { width, height } = saved.layout;
  return Plotly.downloadImage(saved, { format, width, height, scale: format === "png" ? 2 : 1, filename: figure.dataset.file });
}

for (const figure of document.querySelectorAll("figure[data-chart]")) {
  let width = 0;
  new ResizeObserver(([entry]) => {
    if (entry.contentRect.width === width) return;
    width = entry.contentRect.width;
    requestAnimationFrame(() => draw(figure));
  }).observe(figure);
  darkMode.addEventListener("change", () => draw(figure));
  for (const button of figure.querySelectorAll("[data-save]")) {
    button.addEventListener("click", () => save(figure, button.dataset.save));
  }
}
