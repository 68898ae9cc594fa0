package io.bennu.planner.function;

import io.bennu.api.error.SqlError;
import io.bennu.planner.expr.StrictFunction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a function that counts Java's chars count characters. For the call, each character that
 * takes two chars is swapped for a lone surrogate, which no stored text holds.
 */
record WholeCharacters(StrictFunction function) implements StrictFunction {
  private static final int STAND_INS = Character.MAX_SURROGATE - Character.MIN_SURROGATE + 1;

  @Override
  public @Nullable Object apply(Object[] arguments) {
    List<Integer> swapped = new ArrayList<>(0);
    Object[] narrow = arguments.clone();
    for (int i = 0; i < narrow.length; i++) {
      if (narrow[i] instanceof String text
          && text.codePointCount(0, text.length()) < text.length()) {
        narrow[i] = narrow(text, swapped);
      }
    }
    Object result = function.apply(narrow);
    return result instanceof String text && !swapped.isEmpty() ? widen(text, swapped) : result;
  }

  private static String narrow(String text, List<Integer> swapped) {
    StringBuilder narrow = new StringBuilder();
    text.codePoints()
        .forEach(c -> narrow.append(Character.isBmpCodePoint(c) ? (char) c : standIn(c, swapped)));
    return narrow.toString();
  }

  private static char standIn(int character, List<Integer> swapped) {
    if (!swapped.contains(character)) {
      swapped.add(character);
    }
    if (swapped.size() > STAND_INS) {
      throw SqlError.LIMIT_EXCEEDED.with("A text function was given more than " + STAND_INS
          + " different characters above U+FFFF. Split the text up.");
    }
    return (char) (Character.MIN_SURROGATE + swapped.indexOf(character));
  }

  private static String widen(String text, List<Integer> swapped) {
    StringBuilder wide = new StringBuilder();
    text.chars()
        .forEach(c -> wide.appendCodePoint(
            Character.isSurrogate((char) c) ? swapped.get(c - Character.MIN_SURROGATE) : c));
    return wide.toString();
  }
}
