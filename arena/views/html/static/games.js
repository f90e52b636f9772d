// Sorts and filters an entrant's games. A site does it itself, from the same form.
"use strict";

{
  const form = () => document.getElementById("choice");
  const rows = [...document.querySelectorAll("#games tbody tr")];
  const merit = ({ dataset }) => ["lost", "drawn", "won"].indexOf(dataset.result) * 1e9 + Number(dataset.lead);

  const choose = () => {
    const { order, result, against } = Object.fromEntries(new FormData(form()));
    const chosen = rows.filter(({ dataset }) =>
      (!result || dataset.result === result || (result === "reviewed" && "reviewed" in dataset))
      && (!against || JSON.parse(dataset.against).includes(against)));
    if (order) chosen.sort((one, other) => (merit(one) - merit(other)) * (order === "best" ? -1 : 1));
    document.querySelector("#games tbody").replaceChildren(...chosen);
    document.getElementById("no-match").hidden = chosen.length > 0;
  };

  if (form() && !form().hasAttribute("action")) {
    form().hidden = false;
    form().addEventListener("change", choose);
    addEventListener("pageshow", choose); // Back restores the form
  }
}
