package io.bennu.parser;

import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The production for a list of {@code [family.]OPTION=value}, with or without commas. */
final class OptionGrammar {
  private OptionGrammar() {}

  /** There may be none. */
  static Options options(Grammar grammar) {
    return atOption(grammar) ? someOptions(grammar) : new Options(List.of());
  }

  static Options someOptions(Grammar grammar) {
    List<Options.Option> options = new ArrayList<>();
    Set<List<String>> seen = new HashSet<>();
    do {
      Options.Option option = option(grammar);
      if (!seen.add(List.of(option.family(), option.name()))) {
        throw SqlError.INVALID_SQL.with("Option " + option.name() + " is given twice.");
      }
      options.add(option);
    } while (grammar.accept(",") || atOption(grammar));
    return new Options(List.copyOf(options));
  }

  private static boolean atOption(Grammar grammar) {
    String second = grammar.getToken(2).image;
    return grammar.atName() && (second.equals("=") || second.equals("."));
  }

  private static Options.Option option(Grammar grammar) {
    List<String> parts = grammar.qualifiedName(2).names;
    String name = parts.get(parts.size() - 1).toUpperCase(Locale.ROOT);
    grammar.expect("=");
    String value = (grammar.accept("-") ? "-" : "") + grammar.optionValue();
    OptionNames.requireAccepted(name, value);
    return new Options.Option(parts.size() == 2 ? parts.get(0) : "", name, value);
  }
}
