package io.bennu.cli.copy;

import io.bennu.api.Lists;
import io.bennu.api.copy.Choice;
import io.bennu.api.error.SqlError;
import io.bennu.cli.Credentials;
import io.bennu.cli.Help;
import io.bennu.cli.Streams;
import io.bennu.cli.backup.ExistingDatabase;
import io.bennu.cli.files.Progress;
import io.bennu.cli.files.TableNames;
import java.io.File;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Copies a Phoenix or a Bennu database into a Bennu database. */
@Command(
    name = "copy",
    sortOptions = false,
    description = "Copies a Phoenix or Bennu database into Bennu, and verifies the copy.")
public final class CopyCommand implements Callable<Integer> {
  private final Streams streams;

  @Parameters(index = "0", paramLabel = "FROM_URL", description = "Phoenix's or Bennu's.")
  String from = "";

  @Parameters(index = "1", paramLabel = "TO_URL", description = "Bennu's.")
  String to = "";

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "Copies only this schema; '' is what has none. May be repeated.")
  List<String> schemas = new ArrayList<>();

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "Copies only this table, with its views and indexes. May be repeated.")
  List<String> tables = new ArrayList<>();

  @Option(names = "--no-users", description = "Leaves out users, roles and grants.")
  boolean withoutUsers;

  @Option(
      names = {"--classpath", "-cp"},
      paramLabel = "PATH",
      defaultValue = "${env:CLASSPATH:-}",
      description = "Has Phoenix's client jar and hbase-site.xml. By default, CLASSPATH.")
  String classPath = "";

  @Mixin
  Progress progress;

  @Mixin
  Credentials credentials;

  @Option(names = "--from-user", paramLabel = "NAME", description = "As --user, for the source.")
  String fromUser = "";

  @Option(
      names = "--from-password-file",
      paramLabel = "FILE",
      description = "As --password-file, for the source.")
  @Nullable
  File fromPasswordFile;

  @Mixin
  Help help = new Help();

  public CopyCommand(Streams streams) {
    this.streams = streams;
    credentials = new Credentials(streams);
    progress = new Progress(streams);
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Choice choice = new Choice(
        Lists.map(schemas, TableNames::parseSchema), Lists.map(tables, TableNames::parse));
    try (Report report = new Report(streams, progress)) {
      if (from.startsWith(PhoenixSource.URL_START)) {
        fromPhoenix(choice, report);
      } else {
        fromBennu(choice, report);
      }
      report.finish();
    }
    return ExitCode.OK;
  }

  private void fromPhoenix(Choice choice, Report report) throws IOException, SQLException {
    if (!fromUser.isEmpty() || fromPasswordFile != null) {
      throw SqlError.BAD_ARGUMENT.with(
          "Phoenix takes no user or password. Give the principal and the keytab in its URL.");
    }
    try (PhoenixSource source = new PhoenixSource(from, classPath);
        PhoenixTarget target = new PhoenixTarget(to, credentials)) {
      new PhoenixCopy(source, target, report).run(choice);
    }
  }

  private void fromBennu(Choice choice, Report report) throws IOException, SQLException {
    Credentials ofSource = new Credentials(streams, "--from-", fromUser, fromPasswordFile);
    try (Connection source = ExistingDatabase.open(from, ofSource);
        Connection target = credentials.open(to)) {
      new StoreCopy(source, target, report).run(choice, !withoutUsers);
    }
  }
}
