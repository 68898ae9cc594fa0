package io.bennu.conformance.fuzz;

import java.util.List;

/** A decoder, and what it must do with any bytes. */
interface FuzzTarget {
  List<String> NAMES = List.of(
      "keys",
      "columns",
      "records",
      "pages",
      "log",
      "catalog",
      "backup",
      "wire",
      "plans",
      "thin",
      "avatica",
      "sql",
      "sql-edits");

  static FuzzTarget named(String name) {
    return switch (name) {
      case "keys" -> new KeysTarget();
      case "columns" -> new ColumnsTarget();
      case "pages" -> new PagesTarget();
      case "log" -> new LogTarget();
      case "records" -> new RecordsTarget();
      case "catalog" -> new CatalogTarget();
      case "backup" -> new BackupTarget();
      case "wire" -> new WireTarget();
      case "plans" -> new PlansTarget();
      case "thin" -> new ThinTarget();
      case "avatica" -> new AvaticaTarget();
      case "sql" -> new SqlTarget();
      case "sql-edits" -> new SqlEditsTarget();
      default -> throw new IllegalArgumentException(name + " is not one of " + NAMES);
    };
  }

  /** Valid inputs to start from. The product makes them, so they follow its formats. */
  List<byte[]> seeds() throws Exception;

  /**
   * Throws if Bennu mishandles the input.
   *
   * @return whether Bennu took all of the input as valid
   */
  boolean accepts(byte[] input) throws Exception;
}
