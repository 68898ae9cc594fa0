package io.bennu.cli;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.SqlError;
import io.bennu.cli.secure.TlsFolder;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The options that say which database a server has, and where its key is. */
public final class StoreOptions {
  private static final String URL = "jdbc:bennu:";
  private static final String FOLDER_URL = URL + "file:";

  @Option(
      names = {"--data", "--store"},
      paramLabel = "DIR|URL",
      description = "The database's folder, created on first use, or a cluster's URL.")
  @Nullable
  String named;

  @Parameters(arity = "0..1", paramLabel = "URL", description = "The same as --store URL.")
  @Nullable
  String url;

  @Option(
      names = "--tls",
      paramLabel = "DIR",
      description = "The folder of the server's certificate and key. A database's folder has its"
          + " own, named tls.")
  @Nullable
  Path tls;

  @Spec(Spec.Target.MIXEE)
  @Nullable
  CommandSpec spec;

  /** As it was given. */
  private String place() {
    if (url != null && (named != null || !url.startsWith(URL))) {
      throw misuse("Name one database, as --data DIR or --store URL");
    } else if (named == null && url == null) {
      throw misuse("Missing required option: '--data=DIR' or '--store=URL'");
    }
    String place = named != null ? named : requireNonNull(url);
    if (place.regionMatches(true, 0, "jdbc:", 0, "jdbc:".length()) && !place.startsWith(URL)) {
      throw misuse("A cluster's URL starts with " + URL + "hbase:");
    }
    return place;
  }

  public ParameterException misuse(String problem) {
    return new ParameterException(requireNonNull(spec).commandLine(), problem);
  }

  /** Null if the database is in a cluster. */
  public @Nullable Path folder() {
    String place = place();
    if (!place.startsWith(URL)) {
      return Path.of(place);
    } else if (place.matches("(?s)" + URL + "((mem:|avatica:|//).*|file:)")) {
      throw misuse("That URL is neither a folder's nor a cluster's");
    } else if (place.startsWith(FOLDER_URL) && place.contains(";")) {
      throw misuse("A folder's URL takes no properties here");
    }
    return place.startsWith(FOLDER_URL) ? Path.of(place.substring(FOLDER_URL.length())) : null;
  }

  public String url() {
    Path folder = folder();
    if (folder != null && folder.toString().contains(";")) {
      throw SqlError.BAD_ARGUMENT.with(
          "No URL can name " + folder + ". Choose a path without ';'.");
    }
    return folder == null ? place() : FOLDER_URL + folder;
  }

  /** Null if it is a cluster's server, and none was named. */
  public @Nullable TlsFolder tls() {
    Path folder = folder();
    return tls != null ? TlsFolder.at(tls) : folder == null ? null : new TlsFolder(folder);
  }

  /** The same options, for another command. */
  public String spelled() {
    return (folder() == null ? "--store '" + place() + "'" : "--data " + place())
        + (tls == null ? "" : " --tls " + tls);
  }
}
