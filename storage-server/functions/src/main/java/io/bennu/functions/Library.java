package io.bennu.functions;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The closed set of functions that an {@link Expr.Function} can name. */
public final class Library {
  private static final Map<String, List<Signature>> FUNCTIONS = new HashMap<>();
  private static final Set<String> INTERNAL = new HashSet<>();

  static {
    TextFunctions.define();
    TextParts.define();
    Substrings.define();
    RegexFunctions.define();
    NumberFunctions.define();
    DateFunctions.define();
    DateSums.define();
    Formats.define();
    BinaryFunctions.define();
    ArrayFunctions.define();
    JsonFunctions.define();
    ChangeEvents.define();
  }

  private Library() {}

  static Signature.Builder add(String name, Parameter... required) {
    return new Signature.Builder(
        FUNCTIONS.computeIfAbsent(name, unused -> new ArrayList<>()), List.of(required));
  }

  /** Adds a function that stands for an operator or a clause, and that SQL cannot name. */
  static Signature.Builder addInternal(String name, Parameter... required) {
    INTERNAL.add(name);
    return add(name, required);
  }

  /** Whether SQL can call a function of this name. */
  public static boolean isPublic(String name) {
    return FUNCTIONS.containsKey(name) && !INTERNAL.contains(name);
  }

  /** The forms of a function, the preferred one first. None if there is no such function. */
  public static List<Signature> overloads(String name) {
    return Collections.unmodifiableList(FUNCTIONS.getOrDefault(name, List.of()));
  }

  /** The code of the first form that accepts the operands. */
  public static Call bind(Expr.Function function) {
    for (Signature signature : overloads(function.name())) {
      if (signature.accepts(function.operands())) {
        return new Call(function, signature);
      }
    }
    throw SqlError.UNKNOWN_FUNCTION.with("The database has no function " + function.name()
        + " for these types. Use a driver of the database's version.");
  }
}
