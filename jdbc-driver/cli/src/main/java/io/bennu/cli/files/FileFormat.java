package io.bennu.cli.files;

import java.util.Locale;
import java.util.Optional;

/** The kinds of file that hold rows. Each may be gzipped. */
public enum FileFormat {
  CSV,
  TSV,
  JSONL;

  /** The format that a file's extension stands for. */
  public static Optional<FileFormat> named(String file) {
    String name = file.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "csv" -> Optional.of(CSV);
      case "tsv", "tab" -> Optional.of(TSV);
      case "jsonl", "ndjson", "json" -> Optional.of(JSONL);
      default -> Optional.empty();
    };
  }
}
