package io.bennu.parser;

import io.bennu.api.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The hints of one statement, from all of its hint comments. */
public record Hints(List<Hint> all) {
  public static final Hints NONE = new Hints(List.of());

  /** {@code INDEX(s.t i)} has the arguments {@code S.T} and {@code I}. */
  public record Hint(String name, List<String> arguments) {}

  public static Hints of(SqlText statement) {
    return new Tokens(statement).hints();
  }

  /** Reads the inside of one hint comment. Whatever is not a name is passed over, as in Phoenix. */
  static List<Hint> parse(String comment) {
    List<Hint> hints = new ArrayList<>();
    Lexer lexer = new Lexer(comment, false);
    lexer.next();
    while (lexer.kind() != Lexer.Kind.END) {
      if (lexer.kind() == Lexer.Kind.WORD) {
        String name = name(lexer);
        hints.add(new Hint(name, lexer.is("(") ? arguments(lexer) : List.of()));
      } else {
        lexer.next();
      }
    }
    return hints;
  }

  private static List<String> arguments(Lexer lexer) {
    List<String> arguments = new ArrayList<>();
    while (!lexer.is(")") && lexer.kind() != Lexer.Kind.END) {
      if (lexer.kind() == Lexer.Kind.WORD || lexer.kind() == Lexer.Kind.QUOTED_NAME) {
        arguments.add(name(lexer));
      } else {
        lexer.next();
      }
    }
    return List.copyOf(arguments);
  }

  /** Moves past a name, which may have dots in it. */
  private static String name(Lexer lexer) {
    StringBuilder name = new StringBuilder();
    boolean more = true;
    while (more) {
      String part = lexer.text();
      name.append(
          lexer.kind() == Lexer.Kind.QUOTED_NAME
              ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
              : part.toUpperCase(Locale.ROOT));
      boolean dot = lexer.is(".");
      lexer.next();
      more = dot || lexer.is(".");
    }
    return name.toString();
  }

  public boolean has(String name) {
    return !all.isEmpty() && Lists.any(all, hint -> hint.name().equals(name));
  }
}
