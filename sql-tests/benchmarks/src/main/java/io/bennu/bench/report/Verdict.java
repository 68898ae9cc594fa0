package io.bennu.bench.report;

/** How a goal stands, from best to worst. */
enum Verdict {
  MET("Met"),
  /** The machine leaves no room for the ratio. */
  AT_THE_FLOOR("Met by the floor rule"),
  MISSED("**Missed**");

  final String text;

  Verdict(String text) {
    this.text = text;
  }

  static Verdict of(boolean met) {
    return met ? MET : MISSED;
  }
}
