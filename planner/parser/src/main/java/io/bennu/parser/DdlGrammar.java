package io.bennu.parser;

import io.bennu.api.catalog.CatalogObject.Kind;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Flashback;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.parser.Definition.Shown;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Tells the statements about the catalog apart, and holds the productions for the short ones. */
final class DdlGrammar {
  private static final String NO_JARS =
      "Put the class on the application's classpath, and name its method in CREATE FUNCTION.";

  /** Phoenix's statements that Bennu has no use for or lacks, and what to do instead. */
  private static final Map<String, String> REFUSED = Map.of(
      "ADD JARS",
      NO_JARS,
      "LIST JARS",
      NO_JARS,
      "DELETE JAR",
      NO_JARS,
      "TRACE",
      "EXPLAIN shows how a statement runs.",
      "EXECUTE UPGRADE",
      "Bennu's catalog needs no upgrade.",
      "ALTER SESSION",
      "Every read is consistent; give other settings in the URL.");

  private static final Set<String> UNSUPPORTED_OBJECTS = Set.of(
      "DATABASE",
      "DOMAIN",
      "GLOBAL",
      "LOCAL",
      "MATERIALIZED",
      "PROCEDURE",
      "TEMP",
      "TEMPORARY",
      "TRIGGER",
      "TYPE");

  private final Grammar grammar;
  private final DdlNames names;
  private final ObjectGrammar objects;
  private final TableGrammar tables;
  private final IndexGrammar indexes;
  private final ViewGrammar views;

  DdlGrammar(Grammar grammar, String defaultSchema, StatementParser.Constants constants) {
    this.grammar = grammar;
    this.names = new DdlNames(grammar, defaultSchema);
    this.objects = new ObjectGrammar(grammar, names, constants);
    ElementGrammar elements = new ElementGrammar(grammar, names, objects);
    this.tables = new TableGrammar(grammar, names, elements);
    this.indexes = new IndexGrammar(grammar, names);
    this.views = new ViewGrammar(grammar, names, elements);
  }

  /** Empty, with nothing read, if the statement is not about the catalog. */
  Optional<Definition> parse() {
    REFUSED.forEach((phrase, advice) -> {
      if (phrase.startsWith(grammar.peek()) && grammar.at(phrase.split(" ", -1))) {
        throw SqlError.UNSUPPORTED.with(phrase + " is not supported. " + advice);
      }
    });
    Optional<Definition> request =
        new AccountGrammar(grammar, names).parse().or(() -> CancelGrammar.parse(grammar));
    if (request.isPresent()) {
      return request;
    } else if (grammar.accept("CREATE")) {
      return Optional.of(create());
    } else if (grammar.accept("ALTER")) {
      return Optional.of(alter());
    } else if (grammar.accept("SHOW")) {
      return Optional.of(show());
    } else if (grammar.accept("DROP")) {
      return ready(drop());
    } else if (grammar.accept("TRUNCATE")) {
      return ready(truncate());
    } else if (grammar.accept("FLASHBACK")) {
      return Optional.of(flashback());
    } else if (grammar.accept("COMPACT")) {
      grammar.expect("TABLE");
      return ready(new Ddl.Compact(names.table()));
    } else if (!grammar.at("UPDATE", "STATISTICS", "SET")
        && grammar.accept("UPDATE", "STATISTICS")) {
      return ready(updateStatistics());
    }
    return Optional.empty();
  }

  private static Optional<Definition> ready(Ddl ddl) {
    return Optional.of(new Definition.Ready(ddl));
  }

  private Definition create() {
    boolean orReplace = grammar.accept("OR", "REPLACE");
    if (grammar.accept("VIEW")) {
      return views.create(orReplace);
    } else if (grammar.accept("FUNCTION")) {
      return new Definition.Ready(objects.createFunction(orReplace));
    } else if (orReplace) {
      throw unknownObject("CREATE OR REPLACE", "VIEW or FUNCTION");
    } else if (grammar.accept("TABLE")) {
      return tables.create(false);
    } else if (grammar.accept("IMMUTABLE", "TABLE")) {
      return tables.create(true);
    } else if (grammar.accept("CDC")) {
      return new Definition.Ready(new CaptureGrammar(grammar, names).create());
    } else if (grammar.accept("SEQUENCE")) {
      return new Definition.Ready(objects.createSequence());
    } else if (grammar.accept("SCHEMA")) {
      boolean ifNotExists = names.ifNotExists();
      return new Definition.Ready(new ObjectDdl.CreateSchema(names.schema(), ifNotExists));
    } else if (indexes.atCreate()) {
      return indexes.create();
    }
    throw unknownObject("CREATE", "TABLE, VIEW, INDEX, SEQUENCE, SCHEMA, FUNCTION, USER or ROLE");
  }

  private Definition alter() {
    if (grammar.accept("TABLE")) {
      return tables.alter(false);
    } else if (grammar.accept("VIEW")) {
      return tables.alter(true);
    } else if (grammar.accept("INDEX")) {
      return new Definition.Ready(indexes.alter());
    } else if (grammar.accept("SEQUENCE")) {
      return new Definition.Ready(objects.restartSequence());
    }
    throw unknownObject("ALTER", "TABLE, VIEW, INDEX, SEQUENCE or USER");
  }

  private Ddl drop() {
    if (grammar.accept("TABLE")) {
      boolean ifExists = names.ifExists();
      return new Ddl.DropTable(names.table(), ifExists, names.cascade());
    } else if (grammar.accept("INDEX")) {
      return indexes.drop();
    } else if (grammar.accept("CDC")) {
      return new CaptureGrammar(grammar, names).drop();
    }
    for (Kind kind : Kind.values()) {
      if (grammar.accept(kind.name())) {
        boolean ifExists = names.ifExists();
        TableName name = kind == Kind.SCHEMA ? names.schema() : names.table();
        if (kind == Kind.FUNCTION && grammar.at("(")) {
          objects.parameters(); // A name has one function, so they tell nothing more.
        }
        return new ObjectDdl.Drop(kind, name, ifExists, names.cascade());
      }
    }
    throw unknownObject("DROP", "TABLE, VIEW, INDEX, SEQUENCE, SCHEMA, FUNCTION, USER or ROLE");
  }

  private BennuException unknownObject(String verb, String expected) {
    return UNSUPPORTED_OBJECTS.contains(grammar.peek())
        ? grammar.unsupported(verb + " " + grammar.peek())
        : grammar.expected(expected);
  }

  private Ddl truncate() {
    grammar.accept("TABLE");
    TableName table = names.table();
    boolean keepSplits = grammar.accept("PRESERVE", "SPLITS") || !grammar.accept("DROP", "SPLITS");
    boolean restart =
        !grammar.accept("CONTINUE", "IDENTITY") && grammar.accept("RESTART", "IDENTITY");
    return new Ddl.Truncate(table, keepSplits, restart);
  }

  private Definition flashback() {
    grammar.expect("TABLE");
    TableName table = names.table();
    grammar.expect("TO");
    if (grammar.accept("BEFORE", "DROP")) {
      return new Definition.Ready(
          new Flashback.ToBeforeDrop(table, grammar.accept("RENAME", "TO") ? names.table() : null));
    } else if (grammar.accept("TIMESTAMP")) {
      return new Definition.FlashbackToTime(table, grammar.expression());
    }
    throw grammar.expected("TIMESTAMP or BEFORE DROP");
  }

  /** Whatever the scope, the table and its indexes are measured together. */
  private Ddl updateStatistics() {
    TableName table = names.table();
    if (!grammar.accept("ALL") && !grammar.accept("COLUMNS")) {
      grammar.accept("INDEX");
    }
    if (grammar.accept("SET")) {
      OptionGrammar.someOptions(grammar).requireTuning("UPDATE STATISTICS");
    }
    return new Ddl.UpdateStatistics(table);
  }

  private Definition show() {
    if (grammar.accept("TABLES")) {
      String schema = grammar.accept("IN") || grammar.accept("FROM") ? grammar.name() : null;
      return new Definition.Show(Shown.TABLES, schema, pattern());
    } else if (grammar.accept("SCHEMAS")) {
      return new Definition.Show(Shown.SCHEMAS, null, pattern());
    } else if (!grammar.accept("CREATE")) {
      throw grammar.expected("TABLES, SCHEMAS, USERS, ROLES, GRANTS or CREATE TABLE");
    }
    boolean sequence = grammar.accept("SEQUENCE");
    if (!sequence && !grammar.accept("VIEW") && !grammar.accept("INDEX")) {
      grammar.expect("TABLE");
    }
    TableName name = names.table();
    return new Definition.Show(
        sequence ? Shown.CREATE_SEQUENCE : Shown.CREATE_RELATION, name.schema(), name.name());
  }

  private String pattern() {
    return grammar.accept("LIKE") ? names.string() : "%";
  }
}
