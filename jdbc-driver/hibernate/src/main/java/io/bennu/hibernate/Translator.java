package io.bennu.hibernate;

import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.sql.ast.Clause;
import org.hibernate.sql.ast.spi.StandardSqlAstTranslator;
import org.hibernate.sql.ast.tree.Statement;
import org.hibernate.sql.ast.tree.from.NamedTableReference;
import org.hibernate.sql.ast.tree.insert.ConflictClause;
import org.hibernate.sql.ast.tree.insert.InsertSelectStatement;
import org.hibernate.sql.ast.tree.predicate.LikePredicate;
import org.hibernate.sql.exec.spi.JdbcOperation;

/** Writes a statement's SQL. */
final class Translator<T extends JdbcOperation> extends StandardSqlAstTranslator<T> {
  Translator(SessionFactoryImplementor factory, Statement statement) {
    super(factory, statement);
  }

  @Override
  protected void renderDmlTargetTableExpression(NamedTableReference table) {
    super.renderDmlTargetTableExpression(table);
    if (getClauseStack().getCurrent() != Clause.INSERT) {
      renderTableReferenceIdentificationVariable(table);
    } else if (getStatementStack().getCurrent() instanceof InsertSelectStatement insert
        && insert.getConflictClause() != null
        && table.getIdentificationVariable() != null) {
      appendSql(" as " + table.getIdentificationVariable());
    }
  }

  @Override
  protected void visitConflictClause(ConflictClause clause) {
    visitStandardConflictClause(clause);
  }

  /** In HQL a pattern has no escape unless it names one. In Bennu it has the backslash. */
  @Override
  public void visitLikePredicate(LikePredicate like) {
    super.visitLikePredicate(like);
    if (like.getEscapeCharacter() == null) {
      appendSql(" escape ''");
    }
  }
}
