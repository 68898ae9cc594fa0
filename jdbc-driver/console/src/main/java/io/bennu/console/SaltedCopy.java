package io.bennu.console;

import io.bennu.parser.Lexer;
import io.bennu.parser.SqlNames;

/** Writes the statements that copy a table into a salted one. Salt cannot be added in place. */
final class SaltedCopy {
  private static final int BUCKETS = 8;

  private SaltedCopy() {}

  /** Takes what {@code SHOW CREATE TABLE} gives for a table without salt. */
  static String of(Target table, String definition) {
    String copy = SqlNames.name(table.schema(), table.name() + "_SALTED");
    StringBuilder create = new StringBuilder();
    Lexer lexer = new Lexer(definition, false);
    int copied = -1;
    int depth = 0;
    boolean hasOptions = false;
    boolean generates = false;
    while (lexer.next() != Lexer.Kind.END) {
      hasOptions |= copied >= 0 && depth == 0;
      generates |= lexer.is("ALWAYS");
      if (copied < 0 && lexer.is("(")) {
        copied = lexer.start();
      } else if (depth == 1 && lexer.is("CONSTRAINT")) {
        // The name of a UNIQUE constraint is taken in the whole schema.
        create.append(definition, copied, lexer.start());
        lexer.next();
        copied = lexer.end() + 1;
      }
      depth += lexer.is("(") ? 1 : lexer.is(")") ? -1 : 0;
    }
    return """
        CREATE TABLE %s %s%s
          SALT_BUCKETS=%d;
        UPSERT INTO %s%s SELECT * FROM %s;""".formatted(
            copy,
            create + definition.substring(copied),
            hasOptions ? "," : "",
            BUCKETS,
            copy,
            generates ? " OVERRIDING SYSTEM VALUE" : "",
            table.sqlName());
  }
}
