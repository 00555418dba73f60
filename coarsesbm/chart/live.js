// Turns a chart's picture into a live chart. The picture stays if echarts cannot be found.
// The lines are joined into one, so comments stand on lines of their own.
(figure, chart) => {
  const UNITS = 2000, GREY = "#999";
  const element = (tag, css, parent, text = "") => {
    const made = parent.appendChild(document.createElement(tag));
    made.style.cssText = css;
    made.textContent = text;
    return made;
  };
  const number = (v, log) => {
    if (!log) return String(+v.toPrecision(5));
    if (Math.abs(v) < 5) return String(+(10 ** v).toPrecision(3));
    return (10 ** (v - Math.floor(v))).toFixed(2) + "e" + Math.floor(v);
  };
  const words = (text, x, y, style) => ({type: "text", x, y, silent: true,
    style: {text, fill: "currentColor", fontSize: 12, align: "center", verticalAlign: "middle", ...style}});
  // A closing exponent is set in full digits, as superscript letters are too small to read.
  const tick = (text, x, y, style) => {
    const raised = text.replace(/(?<=^[−\d.×]*10)[⁻⁰¹²³⁴-⁹]+$/, power => `{up|${[...power].map(c => "0123456789−"["⁰¹²³⁴⁵⁶⁷⁸⁹⁻".indexOf(c)]).join("")}}`);
    return words(raised, x, y, {...style, ...(raised !== text && {rich: {up: {fontSize: 10, padding: [0, 0, 9, 0]}}})});
  };
  const path = (runs, end, style) => ({type: "path", style,
    shape: {pathData: runs.map(run => "M" + run.join("L") + end).join("")}});

  // Each draws one item of a custom series. at maps grid units to pixels.
  const painters = {
    stroke: (s, at) => path(s.runs.map(at.run), "", {fill: null, stroke: s.itemStyle.color, lineJoin: "round",
      lineWidth: s.lineStyle.width, lineDash: s.lineStyle.type, opacity: s.itemStyle.opacity}),
    fill: (s, at) => path(s.runs.map(at.run), "Z", {fill: s.itemStyle.color, opacity: s.itemStyle.opacity}),
    text: (s, at, i, api, page) => {
      const [x, y] = api.coord(s.data[i]), half = 3.2 * s.texts[i].length, {box} = at;
      if (!(y >= box.y - 1 && y <= box.y + box.height + 1)) return;
      return words(s.texts[i], Math.max(box.x + half, Math.min(box.x + box.width - half, x)), y,
        {fill: s.itemStyle.color, ...(page.key && {backgroundColor: "rgba(255,255,255,0.85)", padding: 3})});
    },
    heat: ({heat: {image, bounds: [x0, y0, x1, y1]}}, at) => {
      const [x, y] = at(x0, y1), [right, bottom] = at(x1, y0);
      return {type: "image", style: {image, x, y, width: right - x, height: bottom - y}};
    },
    pies: ({pies}, at, i) => {
      const {o, s, in: inside} = pies[i], [cx, cy] = at(o[0], o[1]), r = o[2] * at.box.width / UNITS;
      const disc = (r, fill) => ({type: "circle", shape: {cx, cy, r}, style: {fill}});
      const children = [disc(r + 0.6, "var(--jp-layout-color0,#fff)")], total = s.reduce((a, b) => a + b, 0), hole = Math.min(0.6 * r, 9);
      let angle = -Math.PI / 2;
      s.forEach((share, k) => share && children.push({type: "sector",
        style: {fill: chart.palette[k % chart.palette.length], opacity: selected[`c${k + 1}`] === false ? 0.1 : 1},
        shape: {cx, cy, r, startAngle: angle, endAngle: angle += 2 * Math.PI * share / total}}));
      if (!total) children.push(disc(r, GREY));
      if (inside && pies.every(pie => pie.o[2] * at.box.width >= 8 * UNITS)) children.push(disc(hole, "#fff"), words(inside, cx, cy, {fill: "#000", fontSize: 1.2 * hole}));
      return {type: "group", children};
    },
    axes: ({ticks}, at) => {
      const children = [], grid = [], rules = [[at(0, UNITS), at(0, 0), at(UNITS, 0)]];
      ticks.forEach((axis, isY) => {
        const slot = at.box.width / axis.at.length, wraps = axis.named && !axis.upright && slot > 40;
        const need = isY || axis.upright ? 10 : wraps ? 0 : axis.widest;
        let last = -1e9;
        axis.at.forEach((u, i) => {
          const [x, y] = isY ? at(0, u) : at(u, 0), along = isY ? y : x, text = axis.texts[i];
          if (Math.abs(along - last) < need) return;
          last = along;
          if (axis.grid) grid.push([[x, y], isY ? at(UNITS, u) : at(u, UNITS)]);
          rules.push([[x, y], isY ? [x - 4, y] : [x, y + 4]]);
          children.push(isY ? tick(text, x - 7, y, {align: "right"})
            : axis.upright ? {...words(text, x, y + 7, {align: "right", fontSize: 11}), rotation: Math.PI / 2}
            : tick(text, x, y + 15, wraps && {width: slot, overflow: "break"}));
        });
      });
      children.push(path(rules, "", {fill: null, stroke: GREY}), path(grid, "", {fill: null, stroke: GREY, opacity: 0.25}));
      return {type: "group", children};
    },
  };

  const seriesOf = (s, z, page) => {
    const common = {...s, z: z + 2, emphasis: {disabled: true}, progressive: 0, tooltip: {show: !s.silent && s.kind !== "text"}};
    if (s.type !== "custom") return {...common, clip: true, showSymbol: false, symbol: s.kind === "dots" ? "circle" : "none",
      ...(s.kind === "readout" && {lineStyle: {opacity: 0}})};
    return {...common, data: s.data ?? (s.pies ?? [0]).map(() => [NaN, NaN]), renderItem: ({coordSys: box, dataIndex}, api) => {
      const at = (x, y) => [box.x + x * box.width / UNITS, box.y + (1 - y / UNITS) * box.height];
      at.box = box;
      at.run = flat => flat.flatMap((x, i) => i % 2 ? [] : [at(x, flat[i + 1])]);
      return painters[s.kind](s, at, dataIndex, api, page);
    }};
  };

  // What the tooltip says, as lines of plain text.
  const readout = (items, option, [x, y]) => {
    const {log, key} = option.page, ticks = option.series.map(index => chart.series[index].ticks).find(Boolean);
    const place = (axis, v, i) => ticks[i].named ? ticks[i].texts[v] : `${option[axis].name ?? "xy"[i]} = ${number(v, log[i])}`;
    const lines = items.map(({seriesIndex, dataIndex, value}) => {
      const s = chart.series[option.series[seriesIndex]];
      if (s.pies) return [s.pies[dataIndex].t];
      if (s.heat) {
        const {heat} = s, nearest = (all, v) => all.reduce((best, c, i) => Math.abs(c - v) < Math.abs(all[best] - v) ? i : best, 0);
        if (!heat.values) return [];
        const column = nearest(heat.x, x), row = nearest(heat.y, y);
        return [place("xAxis", heat.x[column], 0), place("yAxis", heat.y[row], 1), `${key.label}: ${heat.values[row * heat.x.length + column]}`];
      }
      if (s.kind === "readout" && s.texts) return [s.texts[dataIndex]];
      if (!s.data || s.kind === "text" || s.silent || (value[1] === null && !s.texts)) return [];
      return [place("xAxis", value[0], 0), `${s.name ?? option.yAxis.name ?? "y"}: ${s.texts?.[dataIndex] ?? number(value[1], log[1])}`];
    });
    const all = [...new Set(lines.flat())];
    return all.filter(line => line && !all.some(other => other.startsWith(line + " ("))).slice(0, 14);
  };

  const selected = {}, panels = [];
  let frame = chart.start;

  const addPanel = (row, {baseOption, options}) => {
    const {grid} = baseOption, across = +grid.left + +grid.right, down = +grid.top + +grid.bottom;
    const box = element("div", `flex:1 1 max(${chart.columns > 2 ? 220 : 290}px,${100 / (chart.columns + 1) + 1}%);min-width:0`, row);
    const title = element("div", "font-size:14px;font-weight:600;margin:4px 0", box);
    const canvas = element("div", "margin:auto;image-rendering:pixelated", box);
    const key = element("div", "", box);
    canvas.setAttribute("role", "img");
    let live, pointer = [0, 0];
    const formatter = items => {
      const lines = readout([items].flat(), options[frame], live.convertFromPixel("grid", pointer));
      return lines.map(echarts.format.encodeHTML).join("<br>");
    };
    const axis = spec => ({...spec, name: spec.name ?? "", type: "value", nameLocation: "middle", nameTextStyle: {color: "currentColor"},
      axisLine: {show: false, onZero: false}, axisTick: {show: false}, axisLabel: {show: false}, splitLine: {show: false}});
    const start = () => {
      live = echarts.init(canvas, null, {renderer: "svg"});
      live.on("rendered", () => canvas.querySelector("image")?.setAttribute("preserveAspectRatio", "none"));
      live.getZr().on("mousemove", event => pointer = [event.offsetX, event.offsetY]);
      live.setOption({
        baseOption: {...baseOption, legend: {show: false, selected: selected},
          timeline: {show: false, axisType: "category", data: options.map((_, i) => String(i)), currentIndex: frame, replaceMerge: ["series"]},
          tooltip: {confine: true, formatter, padding: 6, textStyle: {fontSize: 12, color: "#222", align: "left"}, transitionDuration: 0}},
        options: options.map(({xAxis, yAxis, series, page}) => ({xAxis: axis(xAxis), yAxis: axis(yAxis),
          tooltip: {trigger: page.key || !xAxis.show ? "item" : "axis"},
          series: series.map((index, z) => seriesOf(chart.series[index], z, page))})),
      });
    };
    const fit = () => {
      if (!figure.isConnected) live = live?.dispose();
      if (!box.clientWidth) return;
      const {aspect, tallest} = options[frame].page, room = box.clientWidth - across;
      const height = Math.min(tallest, aspect ? room / aspect : Math.max(200, 0.8 * room));
      canvas.style.width = Math.floor(across + (aspect ? height * aspect : room)) + "px";
      canvas.style.height = Math.round(down + height) + "px";
      live ? live.resize() : start();
    };
    const show = () => {
      const {page} = options[frame];
      title.textContent = page.title;
      canvas.setAttribute("aria-label", page.alt);
      key.replaceChildren();
      if (page.key) {
        key.append(`${page.key.label}\u2003${page.key.lo}`);
        element("span", `display:inline-block;width:90px;height:10px;margin:6px 5px 0;background:linear-gradient(90deg,${page.key.ramp})`, key);
        key.append(page.key.hi);
      }
      live?.dispatchAction({type: "timelineChange", currentIndex: frame});
      fit();
    };
    panels.push({show, fit, toggle: name => live?.dispatchAction({type: selected[name] ? "legendSelect" : "legendUnSelect", name})});
  };

  const showLegend = legend => {
    legend.replaceChildren();
    for (const {name, colour, line, dash, dot, fill} of chart.legends[frame]) {
      const entry = element("button", "font:inherit;color:inherit;background:none;border:0;padding:2px 7px;cursor:pointer", legend);
      entry.innerHTML = `<svg width="22" height="12" fill="${colour}" style="margin-right:5px;vertical-align:-1px">` +
        (fill ? `<rect x="4" width="18" height="12" opacity="${fill}"/>` : "") +
        (line ? `<path d="M0 6H22" stroke="${colour}" stroke-width="${line}" stroke-dasharray="${dash ?? ""}"/>` : "") +
        (dot ? `<circle cx="11" cy="6" r="3.5"/>` : "") + "</svg>";
      entry.append(name);
      const dim = () => entry.style.opacity = selected[name] === false ? 0.35 : 1;
      entry.onclick = () => {
        selected[name] = selected[name] === false;
        dim();
        panels.forEach(panel => panel.toggle(name));
      };
      dim();
    }
  };

  const goLive = () => {
    figure.replaceChildren();
    figure.classList.add("sbm-live", "tex2jax_ignore", "mathjax_ignore");
    const page = element("div", `max-width:${chart.width + 100}px;font:12px sans-serif;text-align:center;overflow:selected;` +
      "color:var(--jp-content-font-color1,inherit)", figure);
    const control = element("label", "display:flex;gap:10px;align-items:center;font-size:14px;max-width:520px;margin:auto", page);
    const row = element("div", "display:flex;flex-wrap:wrap;gap:4px 16px", page), legend = element("div", "margin-top:4px", page);
    chart.panels.forEach(panel => addPanel(row, panel));
    const show = () => {
      showLegend(legend);
      panels.forEach(panel => panel.show());
    };
    if (chart.stops) {
      const longest = Math.max(...chart.stops.map(stop => stop.length)) + chart.slider.length + 3;
      const value = element("span", `flex:0 1 ${longest}ch;text-align:right`, control), input = element("input", "flex:1;min-width:100px", control);
      Object.assign(input, {type: "range", min: 0, max: chart.stops.length - 1, value: frame});
      const name = () => input.ariaValueText = value.textContent = `${chart.slider} = ${chart.stops[frame]}`;
      input.oninput = () => {
        frame = +input.value;
        name();
        show();
      };
      input.onkeydown = event => event.stopPropagation();
      name();
    }
    show();
    let width = row.clientWidth;
    new ResizeObserver(() => requestAnimationFrame(() => {
      if (width !== row.clientWidth) panels.forEach(panel => panel.fit());
      width = row.clientWidth;
    })).observe(row);
  };

  const jupyter = document.getElementById("jupyter-config-data");
  if (window.echarts) return goLive();
  if (!jupyter) return;
  window.sbmReady ??= new Promise(done => {
    const script = document.createElement("script");
    script.src = JSON.parse(jupyter.textContent).baseUrl + "kernelspecs/coarsesbm/echarts.min.js";
    script.onload = script.onerror = done;
    document.head.append(script);
  });
  window.sbmReady.then(() => window.echarts && goLive());
}
