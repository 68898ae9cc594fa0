package io.bennu.bench.results;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;

/** A CSV file of runs. Each run is a line with its setting as the note, and a line per figure. */
public record ResultsFile(Path path) {
  private static final CSVFormat FORMAT = CSVFormat.DEFAULT
      .builder()
      .setHeader("run,operation,contestant,status,value,unit,p99,note,goal,bound".split(",", -1))
      .setRecordSeparator('\n')
      .get();
  private static final MathContext DIGITS = new MathContext(4);

  public List<Run> read() throws IOException {
    List<Run> runs = new ArrayList<>();
    try (CSVParser lines =
        FORMAT.builder().setSkipHeaderRecord(true).get().parse(Files.newBufferedReader(path))) {
      for (CSVRecord line : lines) {
        if (line.get("operation").isEmpty()) {
          runs.add(new Run(line.get("run"), line.get("note"), new ArrayList<>()));
        } else {
          runs.get(runs.size() - 1).figures().add(figure(line));
        }
      }
    }
    return runs;
  }

  /** Replaces the run of the same name where it stands, or adds this one at the end. */
  public void save(Run run) throws IOException {
    Map<String, Run> runs = new LinkedHashMap<>();
    if (Files.exists(path)) {
      read().forEach(earlier -> runs.put(earlier.name(), earlier));
    }
    runs.put(run.name(), run);
    StringWriter text = new StringWriter();
    try (CSVPrinter lines = FORMAT.print(text)) {
      for (Run each : runs.values()) {
        print(each, lines);
      }
    }
    Files.writeString(path, text.toString());
  }

  private static void print(Run run, CSVPrinter lines) throws IOException {
    lines.printRecord(run.name(), "", "", "", "", "", "", run.setting(), "", "");
    for (Figure figure : run.figures()) {
      lines.printRecord(
          run.name(),
          figure.operation(),
          figure.contestant(),
          figure.status(),
          rounded(figure.value()),
          figure.unit(),
          rounded(figure.p99()),
          figure.note(),
          figure.goal(),
          rounded(figure.bound()));
    }
  }

  private static String rounded(double value) {
    return new BigDecimal(value, DIGITS).stripTrailingZeros().toPlainString();
  }

  private static Figure figure(CSVRecord line) {
    return new Figure(
        line.get("operation"),
        line.get("contestant"),
        Status.valueOf(line.get("status")),
        Double.parseDouble(line.get("value")),
        Unit.valueOf(line.get("unit")),
        Double.parseDouble(line.get("p99")),
        line.get("note"),
        line.get("goal"),
        Double.parseDouble(line.get("bound")));
  }
}
