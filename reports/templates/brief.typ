// Everything arrives as JSON strings, which Typst prints and never reads as markup.
#let content = json(bytes(sys.inputs.content))
#let labels = content.labels
#let (ink, grey, line, wash, blue) = ("#1b2733", "#55616c", "#d9dfe4", "#f3f6f9", "#0072b2").map(rgb)
#let tones = (hold: "#00609a", change: "#a84700", conflict: "#7a2a5c", fix_data: "#a61c1c")
#let (side, top-margin, foot) = (15mm, 13mm, 17mm)
#let aside(body) = text(size: 8pt, fill: grey, body)

#set document(title: labels.brief)
#set text(font: ("Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"), size: 9pt, fill: ink)
#set text(lang: content.lang)
#set par(leading: 0.55em, spacing: 0.9em)
#set list(spacing: 0.7em)
#set page(
  paper: "a4",
  margin: (x: side, top: top-margin, bottom: foot),
  footer: context aside(grid(
    columns: (1fr, auto),
    gutter: 12pt,
    content.name,
    counter(page).display("1 / 1", both: true),
  )),
)
#show heading.where(level: 1): it => block(
  width: 100%, above: 14pt, below: 7pt, inset: (bottom: 4pt), stroke: (bottom: 1pt + ink),
  sticky: true, text(size: 12pt, it.body),
)
// A name with no spaces in it may break anywhere.
#show regex("\S{30,}"): it => it.text.clusters().map(box).join()

#let titled(title, colour, body) = block(below: 11pt, {
  block(below: 6pt, sticky: true, text(weight: "bold", fill: colour, title))
  body
})

#let facts(facts) = block(breakable: false, grid(
  columns: (1fr,) * calc.max(3, facts.len()),
  column-gutter: 12pt,
  row-gutter: 5.5pt,
  ..facts.enumerate().map(((x, fact)) => (
    grid.cell(x: x, y: 0, stroke: (top: 0.5pt + line), inset: (top: 5pt), text(size: 8pt, fact.label)),
    grid.cell(x: x, y: 1, text(size: 12pt, weight: "bold", fact.value)),
    grid.cell(x: x, y: 2, aside(fact.detail)),
  )).flatten(),
))

#let headline(it) = {
  let tone = rgb(tones.at(it.tone, default: "#33414e"))
  let part = block.with(width: 100%, inset: 11pt, spacing: 0pt)
  block(above: 12pt, stroke: 0.5pt + line, radius: 5pt, clip: true, {
    part(fill: tone, sticky: true, text(fill: white, weight: "bold", {
      if it.version != "" { block(below: 7pt, it.version) }
      text(size: 18pt, it.action)
    }))
    if it.panels != () {
      part(for panel in it.panels { titled(panel.title, tone, facts(panel.facts)) })
    }
    part(fill: wash, {
      titled(if it.tone == "plain" { labels.in_brief } else { labels.why }, tone, it.reason)
      if it.steps != () { titled(labels.next_steps, tone, list(..it.steps)) }
      if it.notes != () { titled(labels.take_note, tone, list(..it.notes)) }
    })
  })
}

#let bars(rows) = block(breakable: false, grid(
  columns: (auto, auto, 1fr, auto),
  column-gutter: 9pt,
  row-gutter: 4pt,
  align: (left + horizon, right + horizon, left + horizon, left + horizon),
  ..rows.map(((label, value, length, detail)) => (
    label,
    strong(value),
    rect(width: 100% * length / calc.max(1, ..rows.map(row => row.at(2))), height: 8pt, fill: blue),
    aside(detail),
  )).flatten(),
))

#let chart(it) = block(breakable: false, {
  block(below: 4pt, [#strong(it.title) \ #aside(it.caption)])
  image(bytes(it.spec.svg), format: "svg", width: 100%, alt: it.spec.alt)
})

// A short table stays whole. A longer one repeats its headings on the next page.
#let listing(it) = block(breakable: it.rows.len() > 6, above: 10pt, context {
  block(below: 2pt, sticky: true, strong(it.title))
  set text(size: 7.5pt, hyphenate: false)
  let across = it.headings.len()
  let cell((value, small)) = if small == "" { value } else [#value #text(size: 6.5pt, fill: grey, box[(#small)])]
  // Each column has room for its figures and for the longest word of its heading.
  let least(x) = calc.max(
    ..it.headings.at(x).split(" ").map(word => measure(text(size: 7.5pt, strong(word))).width),
    ..it.rows.filter(row => row.len() == across).map(row => measure(text(size: 7.5pt, cell(row.at(x)))).width),
  ) + 7pt
  let needed = range(1, across).map(least)
  let spare = (page.width - 2 * side - calc.min(least(0), 55mm) - needed.sum()) / across
  table(
    columns: (1fr, ..needed.map(width => width + calc.max(0pt, spare))),
    inset: (x: 3pt, y: 3pt),
    stroke: (x, y) => (bottom: 0.5pt + line),
    align: (x, y) => if it.numeric.at(x) { right } else { left } + if y == 0 { bottom } else { top },
    table.header(..it.headings.map(name => text(fill: grey, weight: "bold", name))),
    ..it.rows.map(row => (
      ..row.slice(0, -1).map(cell),
      table.cell(colspan: across - row.len() + 1, align: if row.len() < across { left } else { auto }, cell(row.last())),
    )).flatten(),
  )
})

#let section(part) = {
  if not part.continues { heading(part.title) }
  let charts = part.blocks.filter(it => it.kind == "chart")
  if charts != () {
    let across = if charts.first().spec.wide { 1 } else { 2 }
    for row in charts.chunks(across) {
      block(breakable: false, spacing: 6pt, grid(columns: (1fr,) * across, column-gutter: 14pt, ..row.map(chart)))
    }
  }
  for it in part.blocks {
    if it.kind == "bars" { bars(it.rows) }
    if it.kind == "table" { listing(it) }
    if it.kind == "bullets" { block(breakable: part != content.sections.last(), list(..it.lines)) }
    if it.kind == "text" { block(sticky: it != part.blocks.last(), it.text) }
    if it.kind == "aside" { par(aside(it.text)) }
  }
}

#aside(strong(labels.brief_kind))
#block(above: 7pt, below: 7pt, text(size: 16pt, weight: "bold", content.name))
#aside(content.stamp.join(" · "))
#if content.headlines.len() > 1 {
  list(..content.headlines.map(it => [#strong(it.version) · #it.action]))
}
#for it in content.headlines { headline(it) }
#aside(list(..content.notes))

#for part in content.sections { section(part) }
#for line in content.closing { par(aside(line)) }
