package io.bennu.conformance.limits;

import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes long and deep statements. */
final class Texts {
  private Texts() {}

  /** In the item, each # stands for its number, from 0, and each @ for the next number. */
  static String joined(int count, String separator, String item) {
    IntFunction<String> numbered =
        i -> item.replace("#", Integer.toString(i)).replace("@", Integer.toString(i + 1));
    return IntStream.range(0, count).mapToObj(numbered).collect(Collectors.joining(separator));
  }

  static String list(int count, String item) {
    return joined(count, ",", item);
  }

  static String nested(int levels, String before, String core, String after) {
    return joined(levels, "", before) + core + after.repeat(levels);
  }
}
