package io.bennu.bench;

import io.bennu.bench.Contestant.Site;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that say who takes part, and how each is started. */
final class Lineup {
  static final String EMBEDDED = "bennu";
  static final String SERVER = "bennu-server";

  private static final List<String> BUILT_IN =
      List.of(EMBEDDED, SERVER, "h2", "sqlite", "duckdb", "postgres");
  private static final String BENNU_HEAP = "-Xmx1g";
  private static final String PEER_HEAP = "-Xmx4g";

  @Option(
      names = "--contestants",
      paramLabel = "NAME",
      split = ",",
      description = "The built-in contestants to run.")
  private List<String> names = BUILT_IN;

  @Option(
      names = "--bennu-jvm",
      paramLabel = "FLAGS",
      showDefaultValue = Visibility.NEVER,
      description = "More flags for Bennu's JVMs, separated by spaces.")
  private String bennuFlags = "";

  @Option(
      names = "--peer",
      paramLabel = "NAME=URL",
      showDefaultValue = Visibility.NEVER,
      description =
          "Adds a running database. Tables named bennu_bench_* and bennu_warm_* are replaced.")
  private Map<String, String> peerUrls = new LinkedHashMap<>();

  @Option(
      names = "--peer-classpath",
      paramLabel = "NAME=PATH",
      showDefaultValue = Visibility.NEVER,
      description = "The classpath of that database's driver.")
  private Map<String, String> peerClasspaths = new LinkedHashMap<>();

  @Option(
      names = "--peer-jvm",
      paramLabel = "NAME=FLAGS",
      showDefaultValue = Visibility.NEVER,
      description = "Flags for the JVM of that database's client, separated by spaces.")
  private Map<String, String> peerFlags = new LinkedHashMap<>();

  List<Contestant> contestants(CommandLine command) {
    List<Contestant> contestants = new ArrayList<>();
    Set<String> chosen = new LinkedHashSet<>(names);
    chosen.forEach(name -> contestants.add(builtIn(name, command)));
    for (Map<String, String> settings : List.of(peerClasspaths, peerFlags)) {
      if (!peerUrls.keySet().containsAll(settings.keySet())) {
        throw new ParameterException(command, "Give a --peer for each of " + settings.keySet());
      }
    }
    for (String name : peerUrls.keySet()) {
      if (BUILT_IN.contains(name)) {
        throw new ParameterException(command, "The name " + name + " is taken; choose another");
      }
    }
    peerUrls.forEach((name, url) -> contestants.add(peer(name, url)));
    return contestants;
  }

  private Contestant builtIn(String name, CommandLine command) {
    Jvm bennu = new Jvm(Jvm.ownClasspath(), flags(BENNU_HEAP, bennuFlags));
    Jvm peer = new Jvm(Jvm.ownClasspath(), List.of(PEER_HEAP));
    return switch (name) {
      case EMBEDDED -> embedded(name, bennu, file -> "jdbc:bennu:file:" + file);
      case "h2" -> embedded(name, peer, file -> "jdbc:h2:file:" + file);
      case "sqlite" -> embedded(name, peer, file -> "jdbc:sqlite:" + file);
      case "duckdb" -> embedded(name, peer, file -> "jdbc:duckdb:" + file);
      case SERVER ->
        new Contestant(name, false, bennu, (space, job) -> BennuServer.start(space, bennu));
      case "postgres" -> new Contestant(name, false, peer, Postgres::start);
      default ->
        throw new ParameterException(
            command, "Unknown contestant " + name + "; choose from " + BUILT_IN);
    };
  }

  private static Contestant embedded(String name, Jvm jvm, Function<Path, String> url) {
    Site site = (space, job) -> url.apply(space.folder().resolve("data"));
    return new Contestant(name, true, jvm, site);
  }

  /** A peer's own classpath is kept apart from the other drivers, which might clash with it. */
  private Contestant peer(String name, String url) {
    String own = peerClasspaths.get(name);
    String classpath =
        own == null ? Jvm.ownClasspath() : Jvm.benchmark() + File.pathSeparator + own;
    Jvm jvm = new Jvm(classpath, flags(PEER_HEAP, peerFlags.getOrDefault(name, "")));
    return new Contestant(name, false, jvm, (space, job) -> url);
  }

  private static List<String> flags(String heap, String more) {
    return Stream.of((heap + " " + more).trim().split("\\s+")).toList();
  }
}
