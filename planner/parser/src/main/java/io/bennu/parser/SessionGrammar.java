package io.bennu.parser;

import io.bennu.api.error.SqlError;
import io.bennu.parser.SessionCommand.Characteristics;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The productions for USE, transactions and cursors. */
final class SessionGrammar {
  private final Grammar grammar;

  SessionGrammar(Grammar grammar) {
    this.grammar = grammar;
  }

  /** Empty if the statement is of another kind. */
  Optional<Statement> parse() {
    if (grammar.accept("DECLARE")) {
      return Optional.of(declare());
    }
    SessionCommand command = grammar.accept("USE")
        ? new SessionCommand.Use(grammar.accept("DEFAULT") ? "" : grammar.name())
        : transaction();
    return Optional.ofNullable(command != null ? command : cursor())
        .map(found -> new Statement.Control(found, null));
  }

  private Statement declare() {
    String name = grammar.name();
    grammar.expect("CURSOR", "FOR");
    int start = grammar.offset();
    Statement.Query query = new Statement.Query(grammar.query());
    grammar.refuse("FOR UPDATE in a cursor", "FOR", "UPDATE");
    return new Statement.Control(new SessionCommand.Declare(name, grammar.textFrom(start)), query);
  }

  private @Nullable SessionCommand transaction() {
    if (grammar.accept("BEGIN") || grammar.accept("START", "TRANSACTION")) {
      skipNoise();
      return new SessionCommand.Begin(grammar.atEnd() ? Characteristics.NONE : characteristics());
    } else if (grammar.accept("SET", "TRANSACTION")) {
      return new SessionCommand.SetTransaction(characteristics(), false);
    } else if (grammar.accept("SET", "SESSION", "CHARACTERISTICS", "AS", "TRANSACTION")
        || grammar.accept("SET", "SESSION", "TRANSACTION")) {
      Characteristics wanted = characteristics();
      if (wanted.asOf() != null) {
        throw SqlError.UNSUPPORTED.with(
            "AS OF is for one transaction. For a whole session, connect with CurrentSCN.");
      }
      return new SessionCommand.SetTransaction(wanted, true);
    } else if (grammar.accept("SAVEPOINT")) {
      return new SessionCommand.Savepoint(grammar.name());
    } else if (grammar.accept("RELEASE")) {
      return new SessionCommand.Release(savepoint());
    }
    boolean commit = grammar.accept("COMMIT");
    if (!commit && !grammar.accept("ROLLBACK")) {
      return null;
    }
    skipNoise();
    return !commit && grammar.accept("TO")
        ? new SessionCommand.RollbackTo(savepoint())
        : new SessionCommand.End(commit);
  }

  private String savepoint() {
    grammar.accept("SAVEPOINT");
    return grammar.name();
  }

  private void skipNoise() {
    if (!grammar.accept("WORK")) {
      grammar.accept("TRANSACTION");
    }
  }

  private Characteristics characteristics() {
    Characteristics all = Characteristics.NONE;
    do {
      all = characteristic().over(all);
    } while (grammar.accept(",") || !grammar.atEnd());
    if (all.asOf() != null && Boolean.FALSE.equals(all.readOnly())) {
      throw SqlError.INVALID_SQL.with("A transaction AS OF a time cannot be READ WRITE.");
    }
    return all;
  }

  private Characteristics characteristic() {
    if (grammar.accept("ISOLATION", "LEVEL")) {
      return new Characteristics(isolation(), null);
    } else if (grammar.accept("AS", "OF")) {
      if (!grammar.accept("SYSTEM", "TIME") && !grammar.accept("SYSTEM_TIME")) {
        skipTimestampWord();
      }
      return new Characteristics(null, null, grammar.expression());
    }
    boolean readOnly = grammar.accept("READ", "ONLY");
    if (!readOnly && !grammar.accept("READ", "WRITE")) {
      throw grammar.expected("ISOLATION LEVEL, READ ONLY, READ WRITE or AS OF");
    }
    return new Characteristics(null, readOnly);
  }

  /** Before a string, the word is part of a literal. */
  private void skipTimestampWord() {
    if (!grammar.getToken(2).image.startsWith("'")) {
      grammar.accept("TIMESTAMP");
    }
  }

  private Isolation isolation() {
    if (grammar.accept("READ", "COMMITTED") || grammar.accept("READ", "UNCOMMITTED")) {
      return Isolation.READ_COMMITTED;
    } else if (grammar.accept("REPEATABLE", "READ") || grammar.accept("SNAPSHOT")) {
      return Isolation.REPEATABLE_READ;
    } else if (grammar.accept("SERIALIZABLE")) {
      return Isolation.SERIALIZABLE;
    }
    throw grammar.expected("READ COMMITTED, REPEATABLE READ or SERIALIZABLE");
  }

  private @Nullable SessionCommand cursor() {
    if (grammar.accept("OPEN")) {
      return new SessionCommand.Open(grammar.name());
    } else if (grammar.accept("CLOSE")) {
      return new SessionCommand.Close(grammar.name());
    }
    return grammar.accept("FETCH") ? fetch() : null;
  }

  private SessionCommand fetch() {
    for (String direction : List.of("PRIOR", "FIRST", "LAST", "ABSOLUTE", "RELATIVE")) {
      grammar.refuse("FETCH " + direction, direction);
    }
    grammar.accept("NEXT");
    int rows = grammar.at("FROM") ? 1 : grammar.wholeNumber();
    if (!grammar.accept("ROWS")) {
      grammar.accept("ROW");
    }
    grammar.expect("FROM");
    return new SessionCommand.Fetch(grammar.name(), rows);
  }
}
