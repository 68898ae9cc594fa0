package io.bennu.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.cli.files.CharacterName;
import io.bennu.cli.files.FileFormat;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** What the user has said about the file and the table. Whatever is null is found out. */
final class LoadOptions {
  enum Binary {
    HEX,
    BASE64,
    TEXT
  }

  /** Both parsers want a quote, so {@code none} is a character that Unicode keeps out of text. */
  static final class QuoteName implements ITypeConverter<Character> {
    @Override
    public Character convert(String text) {
      return text.equals("none") ? Character.MAX_VALUE : new CharacterName().convert(text);
    }
  }

  @Option(names = "--create", description = "Make the table from the file.")
  boolean create;

  @Option(
      names = "--key",
      split = ",",
      paramLabel = "NAME",
      description = "With --create: the primary key.")
  List<String> key = new ArrayList<>();

  @Option(
      names = "--type",
      paramLabel = "NAME=TYPE",
      description = "With --create: a column's type, in place of the guess.")
  Map<String, String> types = new LinkedHashMap<>();

  @Option(
      names = "--skip-bad",
      paramLabel = "FILE",
      description = "Load the good rows, and save the bad ones here.")
  @Nullable
  File rejects;

  @Option(
      names = "--columns",
      split = ",",
      paramLabel = "NAME",
      description = "The column for each field, in place of a header.")
  List<String> columns = new ArrayList<>();

  @Option(
      names = "--ignore",
      split = ",",
      paramLabel = "NAME",
      description = "Fields of the file to leave out.")
  List<String> ignored = new ArrayList<>();

  @Option(
      names = "--header",
      negatable = true,
      description = "Whether the first row holds names, whatever it looks like.")
  @Nullable
  Boolean header;

  @Option(names = "--skip", paramLabel = "N", description = "Lines to pass over at the top.")
  int skip;

  @Option(names = "--skip-last", paramLabel = "N", description = "Rows to leave out at the end.")
  int skipLast;

  @Option(
      names = "--format",
      paramLabel = "csv|tsv|jsonl",
      description = "By default, what the extension or the content says.")
  @Nullable
  FileFormat format;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "For a file with no byte order mark; UTF-8 by default.")
  Charset encoding = UTF_8;

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      converter = CharacterName.class,
      description = "By default, whichever of comma, semicolon, tab and | fits.")
  @Nullable
  Character separator;

  @Option(
      names = "--quote",
      paramLabel = "CHAR",
      converter = QuoteName.class,
      description = "What encloses a value, or none; \" by default.")
  char quote = '"';

  @Option(
      names = "--escape",
      paramLabel = "CHAR",
      converter = CharacterName.class,
      description = "What makes the next character ordinary; none by default.")
  @Nullable
  Character escape;

  @Option(names = "--trim", description = "Drop the spaces around text that is not in quotes.")
  boolean trim;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "Text that stands for NULL, such as NA. May be repeated.")
  List<String> nulls = new ArrayList<>();

  @Option(
      names = "--decimal",
      paramLabel = "point|comma",
      description = "The mark before a fraction; by default, what the numbers show.")
  @Nullable
  DecimalMark decimal;

  @Option(
      names = "--date-format",
      paramLabel = "FORMAT",
      converter = DateFormat.Converter.class,
      description = "day-first, month-first, excel, epoch-seconds, epoch-millis, or a pattern"
          + " such as dd/MM/yy.")
  DateFormat dateFormat = DateFormat.UNSTATED;

  @Option(
      names = "--array-separator",
      paramLabel = "CHAR",
      converter = CharacterName.class,
      description = "Between the elements of an array; by default, arrays are JSON.")
  @Nullable
  Character arraySeparator;

  @Option(
      names = "--binary",
      paramLabel = "hex|base64|text",
      description = "How binary values are spelt; hex by default.")
  Binary binary = Binary.HEX;

  @Option(names = "--spreadsheet", description = "Undo what export --spreadsheet did to text.")
  boolean spreadsheet;

  /** Why these options cannot be used together on a file. */
  Optional<String> conflict(String file) throws IOException {
    Character quoteMark = quote;
    if (!create && !(key.isEmpty() && types.isEmpty())) {
      return Optional.of("--key and --type need --create");
    } else if (skip < 0 || skipLast < 0) {
      return Optional.of("--skip and --skip-last cannot be negative");
    } else if (quoteMark.equals(separator)
        || (escape != null && (escape.equals(separator) || escape.equals(quoteMark)))) {
      return Optional.of("--separator, --quote and --escape must differ");
    } else if (rejects != null
        && rejects.getCanonicalFile().equals(new File(file).getCanonicalFile())) {
      return Optional.of("--skip-bad would overwrite the file being loaded");
    }
    return Optional.empty();
  }

  boolean describesCsv() {
    return header != null
        || separator != null
        || escape != null
        || quote != '"'
        || trim
        || skipLast > 0
        || !columns.isEmpty();
  }
}
