package io.bennu.jdbc.session;

import io.bennu.api.Store;
import io.bennu.api.error.BennuException;
import io.bennu.api.memory.Expendable;
import io.bennu.planner.LiftedSql;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns SQL text into commands, through the session's own recent plans and then the shared ones.
 */
final class Commands {
  /** Only DDL that never pauses can make a statement stale this often in a row. */
  static final int MAX_REPLANS = 100;

  private static final int MAX_RECENT = 256;
  private static final int MAX_RECENT_CHARACTERS = 8192;

  /** What statements are planned and run with, and the recent ones of the default schema. */
  private record Scope(Environment environment, Expendable<Map<String, Prepared>> recent) {
    Scope(Environment environment) {
      this(
          environment, new Expendable<>(() -> new LinkedHashMap<String, Prepared>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<String, Prepared> eldest) {
              return size() > MAX_RECENT;
            }
          }));
    }
  }

  private final Store store;
  private final boolean phoenixMode;
  private final Scope own;

  /** The session's own, or that of its transaction AS OF a time. */
  private Scope scope;

  private String defaultSchema = "";

  Commands(Environment environment) {
    this.store = environment.store();
    this.phoenixMode = environment.options().phoenixMode();
    this.own = new Scope(environment);
    this.scope = own;
  }

  Environment environment() {
    return scope.environment;
  }

  /** Has every statement read below a bound, with the schemas of that time. */
  void enterPast(long before) {
    scope = new Scope(own.environment.before(before));
  }

  void leavePast() {
    scope = own;
  }

  boolean inPast() {
    return shared() != own.environment.plans();
  }

  private PlanCache shared() {
    return scope.environment.plans();
  }

  private long before() {
    return scope.environment.options().before();
  }

  String defaultSchema() {
    return defaultSchema;
  }

  void setDefaultSchema(String schema) {
    if (!schema.equals(defaultSchema)) {
      own.recent.get().clear();
      scope.recent.get().clear();
      defaultSchema = schema;
    }
  }

  Command resolve(String sql, String schema) {
    return resolve(sql, schema, Occasion.ANY_RUN);
  }

  Command resolve(String sql, String schema, Occasion occasion) {
    Prepared prepared = findRecent(sql, schema);
    if (prepared != null) {
      return new Command(sql, schema, prepared, null);
    }
    LiftedSql lifted = LiftedSql.of(sql, phoenixMode);
    Prepared general = lifted == null ? null : findRecent(lifted.text(), schema);
    if (lifted != null && general == null) {
      general = findShared(lifted.text(), schema);
    }
    if (general == null || general.plan.dependencies.needsLiterals()) {
      prepared = findShared(sql, schema);
      if (lifted != null && general == null && prepared == null) {
        general = planLifted(lifted.text(), schema, occasion.lifted(lifted.values()));
      }
    }
    if (lifted != null
        && general != null
        && !general.plan.dependencies.needsLiterals()
        && general.parameterCount == lifted.values().size()) {
      Parameters literals = new Parameters(general.parameterCount);
      for (int i = 0; i < literals.width(); i++) {
        literals.set(i, lifted.values().get(i));
      }
      return new Command(sql, schema, general, literals);
    }
    return new Command(
        sql,
        schema,
        prepared != null
            ? prepared
            : bind(sql, schema, shared().plan(shared().text(sql, schema), occasion)),
        null);
  }

  /** Null if only the original text can be planned, or can tell where its mistake is. */
  private @Nullable Prepared planLifted(String text, String schema, Occasion occasion) {
    try {
      return bind(text, schema, shared().plan(shared().text(text, schema), occasion));
    } catch (BennuException e) {
      return null;
    }
  }

  /** The command's plan for one run, made again first if it is known to be out of date. */
  Prepared current(Command command) {
    return current(command, Occasion.ANY_RUN);
  }

  Prepared current(Command command, Occasion occasion) {
    SharedPlan plan = command.prepared.plan;
    boolean inScope = command.prepared.environment.plans() == shared();
    boolean fit = inScope && !plan.dependencies.listedCatalog() && plan.fitToRun(store, before());
    if (!fit) {
      shared().forgetAnswers();
    }
    SharedPlan timed = fit || !inScope ? null : shared().planForLatestRun(plan.text);
    if (timed != null) {
      command.prepared = bind(plan.text.sql(), command.schema, timed);
      return command.prepared;
    }
    while (!fit) {
      Command fresh = resolve(command.sql, command.schema, occasion);
      command.prepared = fresh.prepared;
      command.literals = fresh.literals;
      plan = fresh.prepared.plan;
      fit = !plan.cacheable() || plan.fitToRun(store, before());
      shared().forgetAnswers();
    }
    return command.prepared;
  }

  /** The command's plan, once the store has been asked whether what it names has changed. */
  Prepared confirmed(Command command) {
    command.prepared.plan.verify(store, command.prepared.environment.options().before());
    return current(command, Occasion.PREPARING);
  }

  private @Nullable Prepared findRecent(String text, String schema) {
    Prepared prepared = schema.equals(defaultSchema) ? scope.recent.get().get(text) : null;
    return prepared != null && prepared.plan.isCurrent(store, before()) ? prepared : null;
  }

  private @Nullable Prepared findShared(String text, String schema) {
    SharedPlan plan = shared().find(shared().text(text, schema));
    return plan == null ? null : bind(text, schema, plan);
  }

  private Prepared bind(String text, String schema, SharedPlan plan) {
    Prepared prepared = new Prepared(plan, scope.environment);
    if (plan.cacheable()
        && schema.equals(defaultSchema)
        && text.length() <= MAX_RECENT_CHARACTERS) {
      scope.recent.get().put(text, prepared);
    }
    return prepared;
  }
}
