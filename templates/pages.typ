// The end of a range: 71–72, 100–104, 101–8, 321–28.
let elided(first, last) = {
  let numbers = (first + last).match(regex("^[0-9]+$")) != none
  if not numbers or first.len() != last.len() or int(first) < 100 or calc.rem(int(first), 100) == 0 { return last }
  let kept = if calc.rem(int(first), 100) < 10 { 1 } else { 2 }
  while first.slice(0, -kept) != last.slice(0, -kept) { kept += 1 }
  last.slice(-kept)
}
let page-number(at) = {
  let (pattern, numbers) = (at.page-numbering(), counter(page).at(at))
  // A pattern such as "1 / 1" is cut to its first number.
  let shown = if type(pattern) == str { pattern.match(regex("[1aAiI]")) }
  if shown == none { str(numbers.first()) } else { numbering(shown.text, ..numbers) }
}
// Each locator is (first label, last label, bold, note). Bold wins on a page; text wins over a note.
let pages(..locators) = context {
  let found = ()
  for (start, end, bold, note) in locators.pos() {
    let ends = (start, end).map(name => query(label(name)))
    if ends.any(each => each.len() == 0) { continue }
    let (first, last) = ends.map(each => each.last().location()).sorted(key: at => at.page())
    found.push((first: first, last: last, bold: bold, note: note))
  }
  let merged = ()
  for each in found.sorted(key: each => each.first.page()) {
    if merged.len() > 0 and each.first.page() <= merged.last().last.page() {
      let held = merged.pop()
      let last = if each.last.page() > held.last.page() { each.last } else { held.last }
      each = (first: held.first, last: last, bold: held.bold or each.bold, note: held.note and each.note)
    }
    merged.push(each)
  }
  // Three or more single plain pages in a row make a range.
  let single(each) = join-runs and each.first.page() == each.last.page() and not (each.bold or each.note)
  let follows(at, before) = at.page-numbering() == before.page-numbering() and counter(page).at(at).first() == counter(page).at(before).first() + 1
  let runs = ()
  for each in merged {
    let before = if runs.len() > 0 { runs.last().last() }
    if before != none and single(before) and single(each) and follows(each.first, before.last) {
      runs.last().push(each)
    } else { runs.push((each,)) }
  }
  for run in runs {
    for each in if run.len() > 2 { ((..run.first(), last: run.last().last),) } else { run } {
      let (first, last) = (page-number(each.first), page-number(each.last))
      let shown = if first == last { first + if each.note { "n" } else { "" } } else { first + "–" + if elide { elided(first, last) } else { last } }
      ", " + box(link(each.first, if each.bold { strong(shown) } else { shown }))
    }
  }
}
