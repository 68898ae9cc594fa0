package io.bennu.cli.monitor;

import static java.util.stream.Collectors.groupingBy;

import io.bennu.api.activity.Sessions;
import io.bennu.api.activity.Stopwatch;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.engine.EngineMonitor;
import io.bennu.engine.blob.PartCache;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.ClassLoaderMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A server's meters. Every label's values are fixed here, so none holds a user's text. */
final class Metrics implements AutoCloseable {
  static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private static final long[] WRITE_MICROS = {
    100, 250, 500, 1000, 2500, 5000, 10_000, 25_000, 100_000, 500_000, 2_500_000
  };
  private static final long[] COMPACTION_MICROS = {100_000, 1_000_000, 10_000_000, 60_000_000};

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final JvmGcMetrics collections = new JvmGcMetrics();

  /** Micrometer holds the state of a counter only weakly. */
  private final EngineMonitor engine;

  /** A cluster has no folder, and HBase has the figures of its storage. */
  Metrics(EngineMonitor engine, Health health, @Nullable Path folder) {
    this.engine = engine;
    List.of(
            collections,
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ClassLoaderMetrics(),
            new ProcessorMetrics(),
            new FileDescriptorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
    addActivity(engine.sessions());
    time("commit", "Commits", engine.commits(), WRITE_MICROS);
    gauge("healthy", "1 if /health answers 200", () -> health.trouble().isEmpty() ? 1 : 0);
    if (folder != null) {
      addStorage(folder.toFile());
    }
    addMemory(engine.cache(), engine.cache().budget());
  }

  private void addActivity(Sessions sessions) {
    gauge("sessions", "Open sessions", () -> sessions.totals().sessions());
    gauge("transactions", "Open transactions", () -> sessions.totals().transactions());
    gauge("statements.running", "Statements at work", () -> sessions.totals().running());
    gauge("scans.open", "Cursors that hold data back", engine::openScans);
    gauge("snapshots.open", "Snapshots that hold versions back", engine::openSnapshots);
    FunctionTimer.builder(
            "bennu.statements",
            sessions,
            all -> all.totals().statements(),
            all -> all.totals().nanos(),
            TimeUnit.NANOSECONDS)
        .description("Statements, and the time of their work")
        .register(registry);
    counter("statements.slow", "Slow statements", () -> sessions.totals().slow());
    counter("logins.failed", "Refused log-ins", sessions::refusedLogins);
    Arrays.stream(SqlError.values())
        .collect(groupingBy(SqlError::sqlState))
        .forEach((state, errors) -> counter(
            "statement.errors",
            "Statements that failed",
            () -> errors.stream().mapToLong(sessions::failures).sum(),
            "sqlstate",
            state));
  }

  private void addStorage(File folder) {
    time("log.fsync", "Forces of the log to the disk", engine.logForces(), WRITE_MICROS);
    time("compaction", "Compactions of one tablet", engine.compactions(), COMPACTION_MICROS);
    gauge("tablets", "Tablets of tables and indexes", engine::tabletCount);
    gauge("runs", "Runs of all tablets", engine::runCount);
    gauge("log.bytes", "The log that a restart would read", engine::logBytes);
    gauge("disk.free.bytes", "Usable space on the database's disk", folder::getUsableSpace);
    gauge("disk.total.bytes", "The size of the database's disk", folder::getTotalSpace);
  }

  private void addMemory(PartCache cache, MemoryBudget budget) {
    gauge("memory.budget.bytes", "The heap that may be reserved or cache pages", budget::total);
    for (MemoryBudget.Use use : MemoryBudget.Use.values()) {
      gauge(
          "memory.reserved.bytes",
          "What is reserved of the budget",
          () -> budget.reserved(use),
          "use",
          use.name().toLowerCase(Locale.ROOT));
    }
    gauge("cache.bytes", "What the page cache holds", cache::usedBytes);
    gauge("cache.capacity.bytes", "What the page cache may hold now", cache::capacity);
    counter("cache.hits", "Parts found in the cache, estimated from a sample", cache::hits);
    counter("cache.misses", "Reads of the page files", cache::misses);
    counter("cache.miss.bytes", "What was read of the page files", cache::missedBytes);
  }

  private void gauge(String name, String help, LongSupplier value, String... labels) {
    Gauge.builder("bennu." + name, value::getAsLong)
        .description(help)
        .tags(labels)
        .register(registry);
  }

  private void counter(String name, String help, LongSupplier value, String... labels) {
    FunctionCounter.builder("bennu." + name, engine, held -> value.getAsLong())
        .description(help)
        .tags(labels)
        .register(registry);
  }

  private void time(String name, String help, Stopwatch stopwatch, long[] bucketMicros) {
    Timer timer = Timer.builder("bennu." + name)
        .description(help)
        .serviceLevelObjectives(LongStream.of(bucketMicros)
            .mapToObj(micros -> Duration.ofNanos(micros * 1000))
            .toArray(Duration[]::new))
        .register(registry);
    stopwatch.setListener(nanos -> timer.record(nanos, TimeUnit.NANOSECONDS));
  }

  String scrape() {
    return registry.scrape(CONTENT_TYPE);
  }

  @Override
  public void close() {
    collections.close();
    registry.close();
  }
}
