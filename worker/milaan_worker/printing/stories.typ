#let evidence = json(bytes(sys.inputs.printout))
#let muted = rgb("#5e626b")
#let rule = 0.5pt + rgb("#d5d0c4")

#set document(title: evidence.title)
#set text(font: "Mukta", size: 10.5pt, lang: evidence.language, hyphenate: false)
#set par(leading: 0.9em, spacing: 1.2em, linebreaks: "simple")
#set highlight(top-edge: 0.98em, bottom-edge: -0.3em)
#set page(paper: "a4", margin: 2cm, footer: context {
  set text(8pt, muted)
  [#evidence.disclaimer #h(1fr) #counter(page).display("1 / 1", both: true)]
})
#show heading: set block(above: 1.6em, below: 1em)
#show heading: set text(13pt)

#let small(body) = text(9pt, muted, body)
#let marked(runs) = for (words, style) in runs {
  if style == "shared" { highlight(fill: rgb("#dde5fa"), words) } else if style == "changed" {
    underline(offset: 0.32em, evade: false, highlight(fill: rgb("#fbeabd"), strong(words)))
  } else if style == "boilerplate" { text(muted, words) } else { words }
}
#let named(number) = [#(number + 1). #evidence.stories.at(number).outlet]

#small(evidence.subtitle)

#text(18pt, weight: "bold", evidence.title)

#grid(columns: (1fr, 1fr), stroke: rule, inset: 9pt, ..evidence.stories.enumerate().map(((at, story)) => {
  strong[#(at + 1). #story.headline]
  for (label, value) in story.details [\ #small(label + ":") #value]
}))

#list(strong(evidence.findings.first()), ..evidence.findings.slice(1))

#small(evidence.legend.map(((style, label)) => box(marked(((label, style),)))).join(h(8pt)))

#if evidence.aligned != () {
  heading(evidence.headings.aligned)
  set text(9.5pt)
  table(
    columns: (1fr, 1fr), stroke: rule, inset: 7pt,
    table.header(strong(named(0)), strong(named(1))),
    ..for sides in evidence.aligned { sides.map(marked) },
  )
}

#for (at, story) in evidence.stories.enumerate() {
  heading[#named(at): #story.headline]
  marked(story.text)
}
