package io.bennu.engine.copy;

import io.bennu.api.Lists;
import io.bennu.api.access.Accounts;
import io.bennu.api.access.Holding;
import io.bennu.api.access.Principal;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Schema;
import io.bennu.api.catalog.TableName;
import io.bennu.api.copy.Choice;
import io.bennu.api.ddl.CatalogState;
import io.bennu.api.ddl.DdlRules;
import io.bennu.api.error.SqlError;
import io.bennu.engine.catalog.CatalogImage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Fits an image into a catalog that has things of its own. */
final class Clashes {
  private Clashes() {}

  /**
   * Refuses an image that has one of the catalog's names, or had it. Both may have a schema, and
   * the user who makes the copy, who stays as they are.
   */
  static CatalogImage resolved(CatalogImage image, CatalogState target, String caller) {
    Set<String> taken = new TreeSet<>();
    for (CatalogImage.Stored table : Lists.filter(image.tables(), CatalogImage.Stored::isNamed)) {
      TableName today = table.drop() == null ? table.schema().name() : null;
      if (today != null
          && !DdlRules.isFree(target, CatalogObject.GLOBAL, CatalogObject.Kind.VIEW, today)) {
        taken.add(today.toString());
      }
      // A read of the target's table in the past would find the source's.
      table
          .names()
          .filter(name -> !name.equals(today) && target.table(name).isPresent())
          .filter(name -> !taken.contains(name.toString()))
          .forEach(name -> taken.add(name + " (a name in the source's history)"));
    }
    List<CatalogObject> objects = new ArrayList<>();
    for (CatalogObject object : image.objects()) {
      if (DdlRules.isFree(target, object.tenant(), object.kind(), object.name())) {
        objects.add(object);
      } else if (!(object instanceof Schema)) {
        taken.add(Labels.of(object));
      }
    }
    Choice.requireFree(taken);
    List<Principal> principals = principals(image, target.accounts(), caller);
    return new CatalogImage(
        image.commit(),
        image.millis(),
        image.tables(),
        objects,
        image.claims(),
        image.counts(),
        image.formerNames(),
        principals,
        holdings(image, target.accounts(), principals));
  }

  /** PUBLIC keeps the grants on schemas that it has. */
  private static List<Holding> holdings(
      CatalogImage image, Accounts target, List<Principal> copied) {
    Set<Long> holders = Set.copyOf(Lists.map(copied, Principal::id));
    return image.holdings().stream()
        .filter(held -> holders.contains(held.holderId()))
        .map(target::joined)
        .toList();
  }

  private static List<Principal> principals(CatalogImage image, Accounts target, String caller) {
    List<Principal> principals = new ArrayList<>();
    for (Principal given : image.principals()) {
      Principal own = target.find(given.name());
      if (own == null) {
        principals.add(given);
      } else if (given.isPublic()) {
        principals.add(own.withRoles(Lists.concat(own.roleIds(), given.roleIds())));
      } else if (given.account() == null || !own.name().equalsIgnoreCase(caller)) {
        throw SqlError.USER_EXISTS.with(
            "The target already has the %s %s. Drop it, or copy with --no-users."
                .formatted(Labels.kind(own), own.name()));
      }
    }
    return principals;
  }
}
