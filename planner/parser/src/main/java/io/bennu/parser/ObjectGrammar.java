package io.bennu.parser;

import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.SequenceDefinition;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The productions for sequences and functions. */
record ObjectGrammar(Grammar grammar, DdlNames names, StatementParser.Constants constants) {
  private static final Set<String> SEQUENCE_OPTIONS =
      Set.of("START", "INCREMENT", "MINVALUE", "MAXVALUE", "CYCLE", "CACHE");

  private static final Pattern METHOD = Pattern.compile("([^#:\\s]+)(?:\\.|#|::)([^.#:\\s]+)");

  /** Phoenix's form, which names a class that extends one of Phoenix's. */
  private static final Pattern CLASS_ALONE = Pattern.compile("[a-z0-9_.]+\\.[A-Z]\\w*");

  Ddl createSequence() {
    boolean ifNotExists = names.ifNotExists();
    TableName name = names.table();
    grammar.accept("AS", "BIGINT");
    return new ObjectDdl.CreateSequence(name, ifNotExists, sequenceOptions());
  }

  Ddl restartSequence() {
    TableName name = names.table();
    if (!grammar.accept("RESTART")) {
      throw SqlError.UNSUPPORTED.with(
          "ALTER SEQUENCE can only RESTART. To change an option, drop the sequence and create it again.");
    }
    return new ObjectDdl.RestartSequence(name, grammar.at("WITH") ? value("START") : null);
  }

  /** They may come in any order. */
  SequenceDefinition sequenceOptions() {
    Map<String, @Nullable Long> given = new HashMap<>();
    while (SEQUENCE_OPTIONS.contains(names.ahead(grammar.at("NO") ? 2 : 1))) {
      boolean no = grammar.accept("NO");
      String option = grammar.name();
      if (given.containsKey(option)) {
        throw SqlError.INVALID_SQL.with(option + " is given twice.");
      }
      given.put(option, no ? negated(option) : Long.valueOf(value(option)));
      grammar.accept(",");
    }
    return new SequenceDefinition(
        given.get("START"),
        given.get("INCREMENT"),
        given.get("MINVALUE"),
        given.get("MAXVALUE"),
        given.get("CYCLE") != null,
        given.get("CACHE"));
  }

  private static @Nullable Long negated(String option) {
    return option.equals("CACHE") ? Long.valueOf(1) : null;
  }

  private long value(String option) {
    if (option.equals("CYCLE")) {
      return 1;
    }
    grammar.accept(option.equals("START") ? "WITH" : "BY");
    Object value = constants.valueOf(grammar.expression());
    if (value instanceof Long whole) {
      return whole;
    }
    throw SqlError.INVALID_SQL.with(
        option + " is " + Values.toSql(value) + ". Give a whole number that fits a BIGINT.");
  }

  Ddl createFunction(boolean orReplace) {
    boolean ifNotExists = names.ifNotExists();
    TableName name = names.table();
    List<DataType> parameters = parameters();
    grammar.expect("RETURNS");
    DataType returns = TypeNames.read(grammar);
    grammar.accept("LANGUAGE", "JAVA");
    if (!grammar.accept("EXTERNAL", "NAME")) {
      grammar.expect("AS");
    }
    String target = names.string();
    grammar.accept("LANGUAGE", "JAVA");
    if (grammar.at("USING")) {
      throw SqlError.UNSUPPORTED.with("USING JAR is not supported, as Bennu loads no code. Put the"
          + " class on the application's classpath.");
    }
    Matcher method = METHOD.matcher(target);
    if (!method.matches() || CLASS_ALONE.matcher(target).matches()) {
      throw SqlError.INVALID_SQL.with(Values.toSql(target)
          + " does not name a static method. Write it as 'com.example.Class.method'.");
    }
    return new ObjectDdl.CreateFunction(
        name, ifNotExists, orReplace, parameters, returns, method.group(1), method.group(2));
  }

  List<DataType> parameters() {
    return grammar.accept("(", ")") ? List.of() : grammar.parenthesized(this::parameter);
  }

  /** A name before the type is for the reader only. */
  private DataType parameter() {
    if (TypeNames.isKnown(names.ahead(2))) {
      grammar.name();
    }
    DataType type = TypeNames.read(grammar);
    for (String option : List.of("CONSTANT", "DEFAULTVALUE", "MINVALUE", "MAXVALUE")) {
      grammar.refuse(option + " on a function's parameter", option);
    }
    return type;
  }
}
