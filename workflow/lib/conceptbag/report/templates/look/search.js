// What the filters and the look-up box share: matching words, and saying what was found.

// Letters to add, drop, change or swap, to get from a typed word to the start of another.
function slips(typed, word) {
  let earlier, last = Array.from({ length: word.length + 1 }, (_, place) => place);
  for (let i = 1; i <= typed.length; i++) {
    const row = [i];
    for (let j = 1; j <= word.length; j++) {
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + (typed[i - 1] !== word[j - 1]));
      if (i > 1 && typed[i - 1] === word[j - 2] && typed[i - 2] === word[j - 1]) row[j] = Math.min(row[j], earlier[j - 2] + 1);
    }
    [earlier, last] = [last, row];
  }
  return Math.min(...last);
}

const knownWords = new WeakMap();

// The query with each unknown word replaced by the nearest that the texts have, if that finds any.
function respelt(query, texts) {
  if (!knownWords.has(texts)) knownWords.set(texts, [...new Set(texts.flatMap((text) => text.split(/[\s,;]+/)))]);
  const known = knownWords.get(texts);
  const words = query.split(/\s+/).map((typed) => {
    if (typed.length > 40 || known.some((word) => word.includes(typed))) return typed;
    let nearest = typed, fewest = Math.min(3, 1 + Math.floor(typed.length / 4));
    // A slip seldom hits both first letters, which spares most of a large vocabulary.
    for (const word of known.filter((word) => typed.slice(0, 2).includes(word[0]) || word[1] === typed[1])) {
      const count = slips(typed, word.slice(0, typed.length + 2));
      if (count < fewest) [nearest, fewest] = [word, count];
    }
    return nearest;
  });
  return texts.some((text) => words.every((word) => text.includes(word))) ? words.join(" ") : "";
}

// `texts` are folded. `more` are further sentences.
function sayOutcome(input, found, texts, one, several, ...more) {
  const status = input.closest(".search").querySelector("[role=status]"), typed = input.value.trim();
  status.classList.toggle("nothing", Boolean(typed) && !found);
  if (!typed) return status.replaceChildren();
  const said = found ? `${counted(found)} ${found === 1 ? `${one} matches` : `${several} match`}.` : `No ${one} matches “${typed}”.`;
  status.replaceChildren([said, ...more].filter(Boolean).join(" "));
  const guess = found ? "" : respelt(folded(typed), texts);
  if (!guess) return;
  const button = element("button", "", guess);
  button.addEventListener("click", () => {
    input.value = guess;
    input.focus();
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
  status.append(" Did you mean ", button, "?");
}
