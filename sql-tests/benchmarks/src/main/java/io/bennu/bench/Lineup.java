package io.bennu.bench;

import static java.util.stream.Collectors.joining;

import io.bennu.bench.client.Order;
import io.bennu.bench.report.Names;
import io.bennu.bench.workload.Workload;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.RejectionInversionZipfSampler;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that say who takes part, and how each is started. */
final class Lineup {
  private static final List<String> BUILT_IN = List.of(
      Names.EMBEDDED,
      Names.SERVER,
      Names.SECURE,
      Names.THIN,
      Names.AVATICA,
      Names.SCRIPTS,
      Names.H2,
      Names.SQLITE,
      Names.DUCKDB,
      Names.POSTGRES,
      Names.STOCK_AVATICA);
  private static final List<Class<?>> CLIENT_NEEDS = List.of(
      Workload.class,
      Histogram.class,
      RejectionInversionZipfSampler.class,
      UniformRandomProvider.class);
  private static final String STOCK_URL = "jdbc:avatica:remote:url=%s;serialization=protobuf";

  /** No file's name starts so. */
  private static final String NO_JAR = "/";

  private static final String HEAP = "-Xmx4g";

  @Option(
      names = "--contestants",
      paramLabel = "NAME",
      split = ",",
      showDefaultValue = Visibility.NEVER,
      description = "The built-in contestants to run: all, or with --hbase none.")
  private @Nullable List<String> names;

  @Option(
      names = "--hbase",
      paramLabel = "URL",
      showDefaultValue = Visibility.NEVER,
      description = "Adds Bennu on a running HBase. Each --peer then runs the same operations.")
  private @Nullable String hbaseUrl;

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
      description = "Adds a running database. Tables named bennu_bench_* are replaced.")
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
    Set<String> chosen =
        new LinkedHashSet<>(names != null ? names : hbaseUrl == null ? BUILT_IN : List.of());
    chosen.forEach(name -> contestants.add(builtIn(name, command)));
    for (Map<String, String> settings : List.of(peerClasspaths, peerFlags)) {
      if (!peerUrls.keySet().containsAll(settings.keySet())) {
        throw new ParameterException(command, "Give a --peer for each of " + settings.keySet());
      }
    }
    for (String name : peerUrls.keySet()) {
      if (BUILT_IN.contains(name) || name.equals(Names.HBASE)) {
        throw new ParameterException(command, "The name " + name + " is taken; choose another");
      }
    }
    if (hbaseUrl != null) {
      contestants.add(onHBase(hbaseUrl, command));
    }
    peerUrls.forEach((name, url) -> contestants.add(peer(name, url)));
    return contestants;
  }

  private Contestant builtIn(String name, CommandLine command) {
    Jvm bennu = new Jvm(Jvm.ownClasspath(), flags(bennuFlags));
    Jvm peer = new Jvm(Jvm.ownClasspath(), List.of(HEAP));
    Contestant.Site server = (space, job) -> Contestant.Urls.of(BennuServer.start(space, bennu));
    Entry ours = new Entry(name, bennu, BennuServer.JAR);
    return switch (name) {
      case Names.EMBEDDED -> ours.embedded(Subset.EVERYTHING, "jdbc:bennu:file:");
      case Names.SERVER -> ours.remote(Subset.EVERYTHING, server);
      case Names.SECURE ->
        ours.remote(Subset.EVERYTHING, (space, job) -> SecureServer.start(space, bennu));
      case Names.THIN -> ours.remote(Subset.AVATICA, avatica(bennu, "jdbc:bennu:avatica:%s"));
      case Names.AVATICA ->
        new Entry(name, bennu, NO_JAR).remote(Subset.AVATICA, avatica(bennu, STOCK_URL));
      case Names.SCRIPTS -> ours.with(Order.Access.SCRIPTS, Subset.SCRIPTS, server);
      case Names.H2 -> new Entry(name, peer, "h2-").embedded(Subset.H2, "jdbc:h2:file:");
      case Names.SQLITE -> new Entry(name, peer, "sqlite-").embedded(Subset.PEER, "jdbc:sqlite:");
      case Names.DUCKDB -> new Entry(name, peer, "duckdb_").embedded(Subset.PEER, "jdbc:duckdb:");
      case Names.POSTGRES ->
        new Entry(name, peer, "postgresql-")
            .remote(Subset.PEER, (space, job) -> Contestant.Urls.of(Postgres.start(space, job)));
      case Names.STOCK_AVATICA ->
        new Entry(name, peer, NO_JAR).remote(Subset.STOCK_AVATICA, stockAvatica(peer));
      default ->
        throw new ParameterException(
            command, "Unknown contestant " + name + "; choose from " + BUILT_IN);
    };
  }

  /** The jar for HBase lies beside the driver's, unless the classpath has its classes. */
  private Contestant onHBase(String url, CommandLine command) {
    if (!url.startsWith("jdbc:bennu:hbase:")) {
      throw new ParameterException(command, "Give --hbase a URL like jdbc:bennu:hbase:HOST:PORT");
    }
    String classpath = Jvm.ownClasspath()
        + Jvm.jar(BennuServer.JAR)
            .map(driver -> File.pathSeparator + driver.resolveSibling("bennu-hbase.jar"))
            .orElse("");
    return new Entry(Names.HBASE, new Jvm(classpath, flags(bennuFlags)), NO_JAR)
        .with(Order.Access.GIVEN, Subset.CLUSTER, (space, job) -> Contestant.Urls.of(url));
  }

  private static Contestant.Site avatica(Jvm jvm, String url) {
    return (space, job) -> {
      List<String> addresses = BennuServer.startWithAvatica(space, jvm);
      return new Contestant.Urls(url.formatted(addresses.get(1)), addresses.get(0), "");
    };
  }

  private static Contestant.Site stockAvatica(Jvm jvm) {
    return (space, job) -> {
      ProcessBuilder server = jvm.command(StockAvaticaServer.class.getName());
      String address = BennuServer.addresses(space, server, "http://").get(0);
      return Contestant.Urls.of(STOCK_URL.formatted(address));
    };
  }

  /** A peer's own classpath is kept apart from the other drivers, which might clash with it. */
  private Contestant peer(String name, String url) {
    String own = peerClasspaths.get(name);
    String classpath = own == null
        ? Jvm.ownClasspath()
        : CLIENT_NEEDS.stream().map(Jvm::home).collect(joining(File.pathSeparator))
            + File.pathSeparator
            + own;
    Jvm jvm = new Jvm(classpath, flags(peerFlags.getOrDefault(name, "")));
    return new Entry(name, jvm, NO_JAR)
        .with(
            Order.Access.GIVEN,
            hbaseUrl == null ? Subset.PEER : Subset.CLUSTER,
            (space, job) -> Contestant.Urls.of(url));
  }

  /** The parts of a contestant. {@code jar} starts the name of a jar that has its whole driver. */
  private record Entry(String name, Jvm jvm, String jar) {
    Contestant embedded(Subset subset, String url) {
      return with(
          Order.Access.EMBEDDED,
          subset,
          (space, job) -> Contestant.Urls.of(url + space.folder().resolve("data")));
    }

    Contestant remote(Subset subset, Contestant.Site site) {
      return with(Order.Access.SERVER, subset, site);
    }

    /** Before the jar is built, as in the tests, the command line runs from its classes. */
    Contestant with(Order.Access access, Subset subset, Contestant.Site site) {
      Jvm alone = Jvm.jar(jar)
          .map(driver -> new Jvm(Jvm.home(Jvm.class) + File.pathSeparator + driver, jvm.flags()))
          .orElse(jvm);
      return new Contestant(name, access, subset, jvm, alone, BennuServer.program(jvm), site);
    }
  }

  private static List<String> flags(String more) {
    return Stream.of((HEAP + " " + more).trim().split("\\s+")).toList();
  }
}
