#let report = json(bytes(sys.inputs.printout))
#let muted = rgb("#5e626b")
#let rule = 0.5pt + rgb("#d5d0c4")
// Each kind has a line of its own, so that a black-and-white print still tells them apart.
#let kinds = (
  copied: (ink: rgb("#a8322a"), soft: rgb("#fadcd7"), bar: rgb("#a8322a"), dash: "solid"),
  reworded: (ink: rgb("#805200"), soft: rgb("#fbeabd"), bar: rgb("#dba521"), dash: "dashed"),
  translated: (ink: rgb("#32509e"), soft: rgb("#dde5fa"), bar: rgb("#32509e"), dash: "dotted"),
)

#set document(title: report.title)
#set text(font: "Mukta", size: 10.5pt, lang: report.language, hyphenate: false)
#set par(leading: 0.9em, spacing: 1.2em, linebreaks: "simple")
#set highlight(top-edge: 0.98em, bottom-edge: -0.3em)
#set page(paper: "a4", margin: 2cm, footer: context {
  set text(8pt, muted)
  [#report.disclaimer #h(1fr) #counter(page).display("1 / 1", both: true)]
})
#show heading: set block(above: 1.6em, below: 1em)
#show heading: set text(13pt)

#let small(body) = text(9pt, muted, body)
#let pill(number, kind) = if kind == "lone" {
  box(circle(radius: 2.2pt, stroke: 0.6pt + muted), baseline: -1pt)
} else { box(
  fill: kinds.at(kind).ink, radius: 5pt, inset: (x: 3.5pt), outset: (y: 2pt),
  text(8pt, white, weight: "bold", str(number)),
) }
#let cited = (ink: rgb("#22643a"), soft: rgb("#e3f2e6"), dash: "densely-dotted")
#let groups = (neither: rgb("#a8322a"), quoted: rgb("#d9776e"), cited: rgb("#8f8a7e"), quoted_and_cited: rgb("#6fb287"))
#let marked(kind, body, group: "neither") = {
  let style = if group == "quoted_and_cited" { cited } else { kinds.at(kind) }
  let fill = if group == "cited" { none } else if group == "quoted" { style.soft.lighten(55%) } else { style.soft }
  let stroke = (paint: style.ink, thickness: 0.8pt, dash: style.dash)
  underline(stroke: stroke, offset: 0.32em, evade: false, highlight(fill: fill, body))
}
#let excerpt(runs, kind) = for (words, style) in runs {
  let words = words.replace("\n", " ")
  if style == "detail" {
    highlight(fill: kinds.at(kind).soft, text(weight: "bold", words))
  } else if style == "linked" {
    highlight(fill: kinds.at(kind).soft.lighten(45%), words)
  } else if style == "context" { text(muted, words) } else { words }
}

#small(report.subtitle)

#text(18pt, weight: "bold", report.title)

#block(stroke: rule, radius: 6pt, inset: 12pt, grid(
  columns: (auto, 1fr, 4.6cm), column-gutter: 16pt,
  align(center)[#text(28pt, weight: "bold", report.total) \ #small(report.headings.similarity)],
  {
    box(width: 100%, height: 7pt, fill: rgb("#f2efe8"), stack(dir: ltr, ..report.shares.map(
      ((kind, share, _)) => rect(width: share * 100%, height: 7pt, fill: kinds.at(kind).bar),
    )))
    parbreak()
    report.shares.map(((kind, _, label)) => box(marked(kind, label))).join([ #h(6pt) ])
    parbreak()
    text(9pt, report.groups.map(((group, label)) => box(marked("copied", label, group: group))).join([ #h(6pt) ]))
    parbreak()
    small(report.lines.join(" "))
  },
  [#strong(report.ugc.at(0)) \ #small(report.ugc.at(1))],
))

#for (title, detail) in report.cautions {
  block(fill: rgb("#fcf2d8"), inset: 8pt, width: 100%, spacing: 6pt)[#strong(title) · #detail]
}

#for part in ("verdict", "left_out").filter(part => report.at(part) != ()) {
  heading(report.headings.at(part))
  report.at(part).join("\n")
}

#let rows(columns, align, cells) = table(
  columns: columns, align: align, stroke: (top: rule, rest: none), inset: (x: 4pt, y: 7pt), ..cells,
)

#if report.excluded != () {
  heading(report.headings.excluded)
  rows((3fr, 2fr, auto), left, report.excluded.map(((what, why, who)) => (what, why, small(who))).flatten())
  small(report.before)
}

#if report.web.at(1) != () {
  heading(report.web.at(0))
  for line in report.web.at(1) { small(line); linebreak() }
}

#if report.chapters != () {
  heading(report.headings.chapters)
  block(width: 100%, height: 14pt, fill: rgb("#f2efe8"), {
    for (x, width, group) in report.map { place(dx: x * 100%, rect(width: width * 100%, height: 14pt, fill: groups.at(group))) }
    for x in report.chapter_starts { place(dx: x * 100%, dy: -2pt, line(angle: 90deg, length: 18pt, stroke: 0.6pt)) }
  })
  let head = ("", report.headings.similarity, report.headings.ugc).map(small)
  rows((1fr, auto, auto), (left, right, right), head + report.chapters.flatten())
}

#if report.runs != () {
  heading(report.headings.runs)
  report.runs.join("\n")
}

#if report.sources != () {
  heading(report.headings.sources)
  table(
    columns: (auto, 1fr, auto), align: (left, left, right), stroke: (top: rule, rest: none), inset: (x: 4pt, y: 7pt),
    ..for (rank, source) in report.sources.enumerate(start: 1) {
      let pills = source.passages.map(((number, kind)) => pill(number, kind)).join(" ")
      (
        text(muted, str(rank) + "."),
        [#strong(source.name) #small(source.origin + " " + source.address) #pills],
        strong(source.share),
      )
    },
  )
}

// Typst sets the stretches between page breaks on several cores.
#let part-a-long-report = if report.evidence.len() > 50 { pagebreak(weak: true) }
#if report.document != () { part-a-long-report; heading(report.headings.document) }
#let words-of(pieces) = for (words, kind, group, opening) in pieces {
  if opening != none { pill(..opening) + sym.space.nobreak }
  if kind in kinds.keys() { marked(kind, words, group: group) } else if kind == none { words } else if kind == "lone" {
    underline(stroke: 0.4pt + muted, offset: 0.32em, evade: false, words)
  } else {
    text(muted, words)
  }
}
#for (role, rows) in report.document.filter(((_, rows)) => rows != ()) {
  if role == "table" {
    let width = calc.max(..rows.map(row => row.len()))
    let cells = rows.map(row => row.map(cell => [#words-of(cell)]) + ([],) * (width - row.len()))
    text(9.5pt, table(columns: width, stroke: rule, inset: 6pt, ..cells.flatten()))
    continue
  }
  let words = [#words-of(rows.first().first())]
  if role in ("chapter", "heading") {
    heading(level: if role == "chapter" { 2 } else { 3 }, text(if role == "chapter" { 12pt } else { 10.5pt }, words))
  } else if role == "quote" { pad(x: 1cm, words) } else if role == "note" { par(text(9pt, words)) } else { par(words) }
}

#let evidence(item) = {
  block(sticky: true, above: 1.6em, below: 0.8em)[
    #pill(item.number, if item.number == none { "lone" } else { item.kind })
    #strong(item.title) #small(item.judgement) #item.changes
    \ #text(9.5pt, item.why) #text(8pt, muted, item.score)
  ]
  set text(9.5pt)
  for (at, (ours, theirs)) in item.rows.enumerate() {
    let side(title, runs) = [#if at == 0 [#small(strong(title)) \ ]#excerpt(runs, item.kind)]
    let is-long = (ours + theirs).map(run => run.first().len()).sum() > 4000
    block(breakable: is-long, above: 0pt, below: 0pt, grid(
      columns: (1fr, 1fr), stroke: rule, inset: 8pt,
      side(report.headings.document, ours), side(item.source, theirs),
    ))
  }
  if item.pairs != () { block(sticky: true, above: 1em, below: 0.5em, small(strong(item.pairs_title))) }
  for (ours, theirs, judgement, changes) in item.pairs {
    block(above: 0pt, below: 0pt, stroke: (top: rule), inset: (y: 5pt), text(8.5pt, grid(
      columns: (1fr, 1fr, 1.3fr), column-gutter: 8pt,
      ours.replace("\n", " "), theirs.replace("\n", " "), [#text(muted, judgement) #strong(changes)],
    )))
  }
}

#for (title, counted) in ((report.headings.evidence, true), (report.headings.lone, false)) {
  let items = report.evidence.filter(item => (item.number != none) == counted)
  if items != () { part-a-long-report; heading(title) }
  for item in items { evidence(item) }
}
