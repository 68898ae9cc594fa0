package io.bennu.cli.load;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** How the names in a file are compared with those of columns. */
final class Names {
  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");

  private Names() {}

  static String folded(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKC).strip().toUpperCase(Locale.ROOT);
  }

  /** The same for {@code Low temp}, {@code lowTemp} and {@code LOW_TEMP}. */
  static String loose(String name) {
    String letters = PUNCTUATION.matcher(folded(name)).replaceAll("");
    return letters.isEmpty() ? name.strip() : letters;
  }

  /** A name that SQL can spell without quotes, as a rule; empty if there is no letter or digit. */
  static String plain(String name) {
    return PUNCTUATION.matcher(folded(name)).replaceAll(" ").strip().replace(' ', '_');
  }

  static boolean isAmong(String name, List<String> names) {
    return names.stream().anyMatch(other -> loose(other).equals(loose(name)));
  }
}
