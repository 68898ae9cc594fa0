package io.bennu.parser;

import io.bennu.api.catalog.Constraint;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.SequenceDefinition;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.parser.Definition.NewCheck;
import io.bennu.parser.Definition.NewColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The columns and constraints of one statement. */
final class ElementGrammar {
  /** What can follow the name of a column that has no type. */
  private static final Set<String> AFTER_TYPE =
      Set.of(",", ")", "NOT", "NULL", "DEFAULT", "PRIMARY", "UNIQUE", "CHECK", "CONSTRAINT");

  private final Grammar grammar;
  private final DdlNames names;
  private final ObjectGrammar objects;
  private final List<NewColumn> columns = new ArrayList<>();
  private final List<Constraint.Unique> uniques = new ArrayList<>();
  private final List<NewCheck> checks = new ArrayList<>();
  private List<Ddl.KeyDefinition> key = List.of();
  private String keyName = "";

  ElementGrammar(Grammar grammar, DdlNames names, ObjectGrammar objects) {
    this.grammar = grammar;
    this.names = names;
    this.objects = objects;
  }

  /** A list in parentheses, or nothing if none comes next. */
  Definition.Elements parenthesized() {
    if (grammar.accept("(")) {
      list(false);
      grammar.expect(")");
    }
    return elements();
  }

  /** What follows the ADD of ALTER TABLE, where each further item may repeat that word. */
  Definition.Elements added() {
    if (grammar.at("(")) {
      return parenthesized();
    }
    list(true);
    return elements();
  }

  /** As in Phoenix, a constraint needs no comma before it. */
  private void list(boolean mayRepeatAdd) {
    do {
      if (mayRepeatAdd && !TypeNames.isKnown(names.ahead(2)) && grammar.accept("ADD")) {
        grammar.accept("COLUMN");
      }
      if (atConstraint()) {
        constraint();
      } else {
        column();
      }
    } while (grammar.accept(",") || atConstraint());
  }

  private Definition.Elements elements() {
    return new Definition.Elements(
        List.copyOf(columns), key, keyName, List.copyOf(uniques), List.copyOf(checks));
  }

  private boolean atConstraint() {
    return grammar.at("CONSTRAINT")
        || grammar.at("PRIMARY", "KEY")
        || grammar.at("FOREIGN", "KEY")
        || grammar.at("UNIQUE", "(")
        || grammar.at("CHECK", "(");
  }

  private void constraint() {
    String name = constraintName();
    if (grammar.accept("PRIMARY", "KEY")) {
      setKey(name, grammar.parenthesized(() -> keyPart(grammar.name())));
    } else if (grammar.accept("UNIQUE")) {
      uniques.add(new Constraint.Unique(name, grammar.parenthesized(names::column)));
    } else if (grammar.accept("CHECK")) {
      check(name);
    } else {
      throw grammar.at("FOREIGN")
          ? notEnforced()
          : grammar.expected("PRIMARY KEY, UNIQUE or CHECK");
    }
    checkedAtOnce();
  }

  private String constraintName() {
    return grammar.accept("CONSTRAINT") ? grammar.name() : "";
  }

  private void check(String name) {
    grammar.expect("(");
    checks.add(new NewCheck(name, Fragment.expression(grammar)));
    grammar.expect(")");
  }

  private void checkedAtOnce() {
    grammar.accept("NOT", "DEFERRABLE");
    grammar.accept("INITIALLY", "IMMEDIATE");
    grammar.refuse("A constraint that is checked later", "DEFERRABLE");
    grammar.refuse("A constraint that is checked later", "INITIALLY");
    grammar.refuse("A constraint that is not enforced", "NOT", "ENFORCED");
  }

  private BennuException notEnforced() {
    return SqlError.UNSUPPORTED.with(grammar.unsupported("A FOREIGN KEY").getMessage()
        + " Bennu would not enforce it, so leave it out.");
  }

  private void setKey(String name, List<Ddl.KeyDefinition> parts) {
    if (!key.isEmpty()) {
      throw SqlError.INVALID_SQL.with("A table has one PRIMARY KEY. For a key of several columns, "
          + "write CONSTRAINT pk PRIMARY KEY (a, b).");
    }
    key = parts;
    keyName = name;
  }

  private Ddl.KeyDefinition keyPart(String column) {
    boolean descending = names.descending();
    boolean rowTimestamp = grammar.accept("ROW_TIMESTAMP");
    String zone = rowTimestamp && grammar.accept("AT", "TIME", "ZONE") ? grammar.optionValue() : "";
    return new Ddl.KeyDefinition(column, descending, rowTimestamp, zone);
  }

  private void column() {
    Ddl.ColumnName name = names.column();
    DataType type = AFTER_TYPE.contains(grammar.peek()) ? null : TypeNames.read(grammar);
    boolean notNull = false;
    boolean saidNull = false;
    Fragment defaultValue = null;
    Ddl.IdentityDefinition identity = null;
    while (!atListedConstraint()) {
      String constraint = constraintName();
      if (grammar.accept("NOT", "NULL")) {
        notNull = true;
      } else if (grammar.accept("NULL")) {
        saidNull = true;
      } else if (grammar.at("DEFAULT") || grammar.at("GENERATED")) {
        if (defaultValue != null || identity != null) {
          throw SqlError.INVALID_SQL.with(
              "Column " + name + " has more than one DEFAULT or IDENTITY. Keep one.");
        } else if (grammar.accept("DEFAULT")) {
          defaultValue = Fragment.expression(grammar);
        } else {
          identity = identity();
        }
      } else if (!columnConstraint(constraint, name)) {
        break;
      }
    }
    if (notNull && saidNull) {
      throw SqlError.INVALID_SQL.with("Column " + name + " is both NULL and NOT NULL. Keep one.");
    }
    columns.add(new NewColumn(name, type, notNull, defaultValue, identity));
  }

  /** Whether a constraint with its own list of columns comes next. */
  private boolean atListedConstraint() {
    int first = grammar.at("CONSTRAINT") ? 3 : 1;
    return switch (names.ahead(first)) {
      case "PRIMARY" -> names.ahead(first + 2).equals("(");
      case "UNIQUE" -> names.ahead(first + 1).equals("(");
      default -> names.ahead(first).equals("FOREIGN");
    };
  }

  /** Returns false if none comes next. */
  private boolean columnConstraint(String name, Ddl.ColumnName column) {
    if (grammar.accept("PRIMARY", "KEY")) {
      setKey(name, List.of(keyPart(column.name())));
    } else if (grammar.accept("UNIQUE")) {
      uniques.add(new Constraint.Unique(name, List.of(column)));
    } else if (grammar.accept("CHECK")) {
      check(name);
    } else if (grammar.accept("ENCODED_QUALIFIER")) {
      grammar.wholeNumber(); // Phoenix's SHOW CREATE TABLE writes it. It only names HBase's cells.
    } else if (grammar.at("REFERENCES")) {
      throw notEnforced();
    } else if (Set.of("AUTO_INCREMENT", "AUTOINCREMENT", "IDENTITY").contains(grammar.peek())) {
      throw SqlError.UNSUPPORTED.with(grammar.unsupported(grammar.peek()).getMessage()
          + " Write GENERATED BY DEFAULT AS IDENTITY.");
    } else if (!name.isEmpty()) {
      throw grammar.expected("PRIMARY KEY, UNIQUE, CHECK or NOT NULL");
    } else {
      grammar.refuse("COLLATE", "COLLATE");
      return false;
    }
    checkedAtOnce();
    return true;
  }

  private Ddl.IdentityDefinition identity() {
    grammar.expect("GENERATED");
    boolean always = grammar.accept("ALWAYS");
    if (!always && !grammar.accept("BY", "DEFAULT")) {
      throw grammar.expected("ALWAYS or BY DEFAULT");
    }
    grammar.expect("AS");
    grammar.refuse("A column that is computed from others", "(");
    grammar.expect("IDENTITY");
    if (!grammar.accept("(")) {
      return new Ddl.IdentityDefinition(always, SequenceDefinition.DEFAULT);
    }
    SequenceDefinition sequence = objects.sequenceOptions();
    grammar.expect(")");
    return new Ddl.IdentityDefinition(always, sequence);
  }
}
