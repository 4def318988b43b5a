package dev.freshet.sql.syntax;

import dev.freshet.sql.syntax.GoogleSqlParser.FrameBoundContext;
import dev.freshet.sql.syntax.GoogleSqlParser.FrameContext;
import dev.freshet.sql.syntax.GoogleSqlParser.WindowClauseContext;
import dev.freshet.sql.syntax.GoogleSqlParser.WindowContext;
import dev.freshet.sql.syntax.WindowSpec.Bound;
import dev.freshet.sql.syntax.WindowSpec.Direction;
import dev.freshet.sql.syntax.WindowSpec.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Builds windows from the parse tree.
final class WindowBuilder {
  private static final Bound CURRENT_ROW = new Bound(Direction.CURRENT_ROW, null);

  private WindowBuilder() {}

  static List<WindowSpec.Definition> definitions(@Nullable WindowClauseContext clause) {
    return clause == null
        ? List.of()
        : Trees.map(
            clause.namedWindow(),
            it ->
                new WindowSpec.Definition(Trees.identifier(it.identifier()), window(it.window())));
  }

  static WindowSpec window(WindowContext window) {
    FrameContext frame = window.frame();
    return new WindowSpec(
        Trees.position(window),
        window.identifier() == null ? null : Trees.identifier(window.identifier()),
        ExpressionBuilder.expressions(window.expressions()),
        QueryBuilder.orderBy(window.orderBy()),
        frame == null
            ? null
            : new Frame(
                Trees.position(frame),
                frame.RANGE() != null,
                bound(frame.frameBound(0)),
                frame.BETWEEN() == null ? CURRENT_ROW : bound(frame.frameBound(1))));
  }

  private static Bound bound(FrameBoundContext bound) {
    return bound.CURRENT() != null
        ? CURRENT_ROW
        : new Bound(
            bound.PRECEDING() != null ? Direction.PRECEDING : Direction.FOLLOWING,
            ExpressionBuilder.optional(bound.expression()));
  }
}
