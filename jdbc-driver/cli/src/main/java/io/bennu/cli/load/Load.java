package io.bennu.cli.load;

import io.bennu.api.error.SqlError;
import io.bennu.cli.StopSignals;
import io.bennu.cli.files.FileFormat;
import io.bennu.cli.files.Progress;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One load, from finding the file's layout to the last commit. */
final class Load {
  record Outcome(long loaded, long rejected) {}

  private final String table;
  private final Input input;
  private final LoadOptions options;

  private final Notices notices;

  Load(String table, Input input, LoadOptions options, Progress progress) {
    this.table = table;
    this.input = input;
    this.options = options;

    notices = new Notices(input, progress);
  }

  Outcome run(Connection connection) throws IOException, SQLException {
    Optional<Target> existing = Target.find(connection, table, options.create);
    Source source = source(existing.orElse(null));
    if (source.isEmpty()) {
      if (existing.isEmpty()) {
        throw SqlError.BAD_ARGUMENT.with(input + " is empty, so no table can be made from it.");
      }
      notices.say(input + " is empty.");
      return new Outcome(0, 0);
    }
    Conventions conventions = new Conventions(source, options, notices);
    try (Rejects rejects = new Rejects(input, options.rejects, notices)) {
      Mapping mapping = existing.isPresent()
          ? Mapping.of(source, existing.get(), options.ignored, input)
          : new TableGuess(source, options).guess(conventions, notices);
      conventions.learnFrom(mapping.numberFields(), mapping.dateFields());
      Checker checker = new Checker(mapping, conventions, options, notices, rejects);
      long loaded;
      try (StopSignals stop = new StopSignals()) {
        NewTable.Filler filler = name -> {
          try (Upsert upsert = new Upsert(connection, mapping, name)) {
            Committer committer = new Committer(connection, upsert, source, checker, rejects, stop);
            return existing.isPresent()
                ? committer.commitOrExplain(new UniqueTrial(existing.get(), mapping))
                : committer.commit();
          }
        };
        loaded = existing.isPresent()
            ? filler.fill(table)
            : new NewTable(connection, table, mapping, notices).fill(filler);
        rejects.save(source, loaded);
      }
      return new Outcome(loaded, rejects.count());
    }
  }

  private Source source(@Nullable Target target) throws IOException {
    String sample = input.sample(options.skip);
    Optional<FileFormat> stated =
        Optional.ofNullable(options.format).or(() -> FileFormat.named(input.toString()));
    boolean json = stated
        .map(FileFormat.JSONL::equals)
        .orElseGet(() -> !options.describesCsv() && JsonSource.recognises(sample));
    if (!json) {
      boolean tabs = stated.equals(Optional.of(FileFormat.TSV));
      CsvLayout layout = new LayoutFinder(sample, options, target, input).find(tabs);
      return new CsvSource(input, layout, options, notices);
    }
    if (options.describesCsv()) {
      throw SqlError.BAD_ARGUMENT.with(input + " is JSON Lines, and --columns, --header,"
          + " --separator, --quote, --escape, --trim and --skip-last are for CSV and TSV.");
    }
    return new JsonSource(input, sample, options);
  }
}
