package io.bennu.cli.load;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.JsonText;
import io.bennu.api.type.Values;
import io.bennu.cli.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The objects of a JSON Lines file or of one JSON array. Their keys together are the names. */
final class JsonSource implements Source {
  private static final int MAX_KEYS = 10_000;
  private static final Pattern START = Pattern.compile("\\s*+(\\[\\s*+)?\\{\\s*+[\"}]");
  private static final Pattern NOT_LINES = Pattern.compile("\\s*+(\\[|\\{\\h*+\\R)");
  private static final Pattern AFTER_OBJECT = Pattern.compile("\\s*+,?\\s*+(//.*)?");
  private static final JsonFactory JSON = JsonText.factory()
      .rebuild()
      .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
      .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
      .build();

  private interface TextReader {
    boolean read(long line, String object) throws IOException;
  }

  private final Input input;
  private final LoadOptions options;
  private final boolean byLine;
  private final Map<String, Integer> fields = new LinkedHashMap<>();
  private final List<Kind> kinds = new ArrayList<>();
  private boolean empty = true;

  /** Reads the whole file, to learn its keys. */
  JsonSource(Input input, String sample, LoadOptions options) throws IOException {
    this.input = input;
    this.options = options;
    byLine = !NOT_LINES.matcher(sample).lookingAt();
    Row[] first = {null};
    read("Reading", row -> {
      first[0] = empty ? row : first[0];
      empty = false;
      return true;
    });
    if (!empty && fields.isEmpty()) {
      throw SqlError.BAD_JSON
          .with(requireNonNullElse(first[0].fault(), "No object in the file has a key."))
          .at(input.place(first[0].line()));
    }
  }

  static boolean recognises(String sample) {
    return START.matcher(sample).lookingAt();
  }

  @Override
  public boolean isEmpty() {
    return empty;
  }

  @Override
  public List<String> names() {
    return List.copyOf(fields.keySet());
  }

  @Override
  public Kind kind(int field) {
    return kinds.get(field);
  }

  @Override
  public boolean hasStandardNumbers(int field) {
    return kind(field) == Kind.UNTYPED;
  }

  @Override
  public void read(String task, Predicate<Row> reader) throws IOException {
    readTexts(task, (line, object) -> reader.test(parse(line, object)));
  }

  @Override
  public void copy(LongPredicate chosen, Writer out) throws IOException {
    long[] number = {0};
    readTexts("", (line, object) -> {
      if (chosen.test(number[0]++)) {
        out.write(object + "\n");
      }
      return true;
    });
  }

  private void readTexts(String task, TextReader reader) throws IOException {
    try (BufferedReader text = input.open(task, options.skip)) {
      if (byLine) {
        readLines(text, reader);
      } else {
        readValues(text, reader);
      }
    } catch (JsonProcessingException e) {
      int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
      throw SqlError.BAD_JSON.with(invalid(e), e).at(input.place((long) options.skip + line));
    } catch (IOException e) {
      throw input.unreadable(e);
    }
  }

  private void readLines(BufferedReader text, TextReader reader) throws IOException {
    long line = options.skip;
    for (String next = text.readLine(); next != null; next = text.readLine()) {
      line++;
      // Where files were joined, each may have had a mark.
      String object = Text.startsWithMark(next) ? next.substring(1) : next;
      if (!object.isBlank()
          && !object.stripLeading().startsWith("//")
          && !reader.read(line, object)) {
        return;
      }
    }
  }

  /** Gives each element of an array, or each indented object, as if it were on one line. */
  private void readValues(Reader text, TextReader reader) throws IOException {
    try (JsonParser json = JSON.createParser(text)) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        boolean outerArray = token == JsonToken.END_ARRAY
            || (token == JsonToken.START_ARRAY && json.getParsingContext().getNestingDepth() == 1);
        long line = (long) options.skip + json.currentTokenLocation().getLineNr();
        if (!outerArray && !reader.read(line, oneLine(json))) {
          return;
        }
      }
    }
  }

  /** Numbers are copied as they are written, so that no digit is lost. */
  private static String oneLine(JsonParser json) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      do {
        if (json.currentToken().isNumeric()) {
          out.writeNumber(json.getText());
        } else {
          out.copyCurrentEvent(json);
        }
      } while (!out.getOutputContext().inRoot() && json.nextToken() != null);
    }
    return text.toString();
  }

  private Row parse(long line, String object) throws IOException {
    input.requireDecoded(object, line);
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    List<Kind> found = new ArrayList<>();
    try (JsonParser json = JSON.createParser(object)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        return new Row(line, List.of(), Values.toSql(object) + " is not a JSON object.");
      }
      for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
        if (values.containsKey(key)) {
          return new Row(line, List.of(), "The object has the key '" + key + "' twice.");
        }
        JsonToken token = json.nextToken();
        String value = value(json, object);
        values.put(key, value);
        found.add(
            token.isStructStart()
                ? Kind.NESTED
                : token == JsonToken.VALUE_STRING && value != null ? Kind.STRING : Kind.UNTYPED);
      }
      int end = (int) json.currentLocation().getCharOffset();
      if (end < object.length() && !AFTER_OBJECT.matcher(object.substring(end)).matches()) {
        return new Row(line, List.of(), "More follows the object. Put each on a line of its own.");
      }
    } catch (JsonProcessingException e) {
      return new Row(line, List.of(), invalid(e));
    }
    return new Row(line, arrange(line, values, found.iterator()), null);
  }

  private @Nullable String value(JsonParser json, String object) throws IOException {
    if (json.currentToken().isStructStart()) {
      int start = (int) json.currentTokenLocation().getCharOffset();
      return object.substring(start, (int) json.skipChildren().currentLocation().getCharOffset());
    }
    String text = json.getText();
    return json.hasToken(JsonToken.VALUE_NULL) || options.nulls.contains(text) ? null : text;
  }

  private List<@Nullable String> arrange(
      long line, Map<String, @Nullable String> values, Iterator<Kind> found) {
    List<@Nullable String> row = new ArrayList<>(Collections.nCopies(fields.size(), null));
    values.forEach((key, value) -> {
      int field = fields.computeIfAbsent(key, unknown -> kinds.size());
      if (field == MAX_KEYS) {
        throw SqlError.LIMIT_EXCEEDED
            .with("The objects have more than 10,000 different keys, the most columns of a table.")
            .at(input.place(line));
      } else if (field == kinds.size()) {
        kinds.add(Kind.UNTYPED);
        row.add(null);
      }
      Kind kind = found.next();
      if (kind != Kind.UNTYPED && kinds.get(field) != Kind.STRING) {
        kinds.set(field, kind);
      }
      row.set(field, value);
    });
    return row;
  }

  private static String invalid(JsonProcessingException cause) {
    String place = cause.getLocation() == null
        ? ""
        : " near character " + cause.getLocation().getColumnNr();
    String problem = cause
        .getOriginalMessage()
        .replaceFirst("(?s)(:| \\(code| \\(start|, from).*", "")
        .replaceFirst(" \\('", " '");
    return "This is not valid JSON%s: %s.".formatted(place, problem);
  }
}
