#let it = json(bytes(sys.inputs.printout))
#let muted = rgb("#4a4e56")
#let rule = 0.5pt + rgb("#8f8a7e")

#set document(title: it.title + " " + it.code)
#set text(font: "Mukta", size: 10.5pt, lang: it.language, hyphenate: false)
#set par(leading: 0.75em, spacing: 1em)
// The left margin is wide, for the binding.
#set page(paper: "a4", margin: (left: 3.5cm, right: 2cm, y: 1.8cm))

#let small(body) = text(0.82em, muted, body)
#let rows(pairs) = table(
  columns: (32%, 1fr), stroke: (top: rule, bottom: rule, rest: none), inset: (x: 0.3em, y: 0.5em),
  ..pairs.map(((name, value)) => (text(muted, name), value)).flatten(),
)
#let exclusions(lines) = small(lines.map(line => line.join(" · ")).join("\n"))
#let digests = text(font: "DejaVu Sans Mono", 0.7em, it.digests.join("\n"))

#let body(is_brief) = {
  align(center, {
    if it.logo != none { image(bytes(it.logo), height: 5em) }
    block(text(1.55em, weight: "bold", it.institution))
    block(above: 1.3em, text(1.25em, it.title))
  })
  v(0.4em)
  rows(it.work.map(((name, value)) => (name, strong(value))) + ((it.digest_name, if is_brief { it.overleaf } else { digests }),))
  rows(it.figures.enumerate().map(((at, (name, value))) => (name, if at == 0 { strong(value) } else { value })))
  for (title, detail) in it.cautions { par(text(0.9em)[#strong(title) · #detail]) }
  par[#strong(it.excluded_name) \ #if is_brief { it.overleaf } else { exclusions(it.excluded) }]
  par(small(it.statement))
}

#let foot = {
  grid(
    columns: it.signatures.map(_ => 1fr), column-gutter: 1.2em,
    ..it.signatures.map(name => block(width: 100%, stroke: (top: rule), inset: (top: 0.5em), small(name))),
  )
  v(1em)
  grid(
    columns: (2.4cm, 1fr), column-gutter: 1em, align: horizon,
    image(bytes(it.qr), format: "svg", width: 100%),
    [#text(1.2em, weight: "bold", it.code) \ #small(it.confirm)],
  )
}

// One page: in smaller type if need be, and only then with its long lists on the back.
#context {
  let (width, room) = (15.5cm, 26.1cm - 1.6cm - measure(block(width: 15.5cm, foot)).height)
  let forms = (10.5pt, 9.5pt, 8.5pt).map(size => (size, false)) + (10.5pt, 9pt, 7.5pt).map(size => (size, true))
  let fits((size, is_brief)) = measure(block(width: width, text(size, body(is_brief)))).height <= room
  let (size, is_brief) = forms.filter(fits).at(0, default: forms.last())
  text(size, body(is_brief))
  v(1fr)
  foot
  if is_brief {
    pagebreak()
    par[#strong(it.code + " · " + it.digest_name) \ #digests]
    par[#strong(it.excluded_name) \ #exclusions(it.excluded)]
  }
}
