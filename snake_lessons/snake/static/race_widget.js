export default {
  render: ({ model, el }) => mountRace(element(el, "div", "snake-stepper"), model.get("race")),
};
