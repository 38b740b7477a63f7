package org.odpskit.core.run.resume;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.odpskit.core.step.PlannedStep;
import org.odpskit.engine.error.UserException;
import org.odpskit.engine.sql.parse.SqlStatement;
import org.odpskit.engine.sql.session.ScriptMode;
import org.odpskit.engine.table.TableName;
import org.odpskit.engine.table.TableRef;

/** The steps of a command for all its dates, in the order of a clean run, with the actions that they are known to have. */
record Outline(List<Stage> stages) {
    /** @param actions those of a script; for a driver or a step that is left out, those that it had last time */
    record Stage(Slot slot, PlannedStep step, History.StepRun run, List<Node> actions, boolean isLeftOut) {
        boolean hasOtherParameters(History history) {
            return history.step(slot)
                    .filter(last -> !last.parameters().equals(run.parameters()))
                    .isPresent();
        }

        boolean isSql() {
            return step.step().isSql();
        }
    }

    /**
     * @param settings as {@link Action#settings}
     * @param today what it would read and write if it ran now
     */
    record Node(Slot slot, String settings, Supplier<Action> today) {}

    static Outline of(List<FlowSlots> flows, History history, RunContext context) {
        List<Stage> stages = new ArrayList<>();
        for (FlowSlots flow : flows) {
            List<Stage> ofDate = flow.all().stream()
                    .map(entry -> stage(entry, history, context))
                    .toList();
            ofDate.forEach(stage -> stages.add(withoutMovedAppends(stage, ofDate, history, context)));
        }
        return new Outline(stages);
    }

    /** An append that has moved from a left-out step into a chosen one counts as removed, or its rows would be added again. */
    private static Stage withoutMovedAppends(Stage stage, List<Stage> ofDate, History history, RunContext context) {
        if (!stage.isLeftOut
                || !stage.isSql()
                || stage.actions.stream().noneMatch(node -> node.today.get().appends())) {
            return stage;
        }
        List<Node> today;
        try {
            today = statements(stage.slot, stage.step, history, context);
        } catch (UserException unreadable) {
            // A part may run while another step is being edited.
            return stage;
        }
        // It has not moved if it was only edited, or has a parameter that this command does not give.
        Predicate<Attempt> hasMoved = old -> today.stream().noneMatch(node -> node.slot.equals(old.slot()))
                && newAppends(today.stream(), history)
                        .allMatch(append -> Collections.disjoint(tablesOf(append), tablesOf(old.action())))
                && isTakenOver(old, ofDate, history);
        List<Node> actions = stage.actions.stream()
                .filter(node -> history.find(node.slot).filter(hasMoved).isEmpty())
                .toList();
        return new Stage(stage.slot, stage.step, stage.run, actions, true);
    }

    /** Whether an action that has not run yet adds rows where this one has. */
    private static boolean isTakenOver(Attempt append, List<Stage> stages, History history) {
        Stream<Node> ofDate = stages.stream()
                .filter(stage -> stage.slot.date().equals(append.slot().date()))
                .flatMap(stage -> stage.actions.stream());
        return append.action().appends() && newAppends(ofDate, history).anyMatch(action -> writesWhere(action, append));
    }

    private static Stream<Action> newAppends(Stream<Node> nodes, History history) {
        return nodes.filter(node -> history.find(node.slot).isEmpty())
                .map(node -> node.today.get())
                .filter(Action::appends);
    }

    private static Set<TableName> tablesOf(Action action) {
        return action.targets().stream().map(TableRef::table).collect(toSet());
    }

    private static Stage stage(FlowSlots.Entry entry, History history, RunContext context) {
        Slot slot = entry.slot();
        PlannedStep step = entry.step();
        List<Node> actions = step.step().isSql() && !entry.isLeftOut()
                ? statements(slot, step, history, context)
                : history.attempts(slot).stream()
                        .filter(attempt -> entry.isLeftOut()
                                || attempt.released() == null
                                || attempt.action().appends())
                        .map(attempt -> new Node(attempt.slot(), "", attempt::action))
                        .toList();
        return new Stage(slot, step, context.stepRun(slot, step, true), actions, entry.isLeftOut());
    }

    private static List<Node> statements(Slot slot, PlannedStep step, History history, RunContext context) {
        List<SqlStatement> script;
        try {
            script = ScriptMode.split(step.step().preview(), step.settings());
        } catch (UserException e) {
            throw new UserException(
                    "Job " + step.name() + " would fail, so nothing has run. " + e.problem(), e.nextStep(), e);
        }
        TargetCatalog catalog = new TargetCatalog(
                context.target(),
                partition -> context.mode().resume()
                        && history.versions(partition).stream()
                                .anyMatch(version -> version.slot().date().compareTo(slot.date()) > 0
                                        || version.slot().wholeStep().equals(slot)));
        SqlActions actions =
                new SqlActions(catalog, context.files(), context.environment().zone(), step.settings());
        return script.stream()
                .flatMap(statement -> actions.next(statement).stream())
                .map(found -> new Node(
                        slot.with(found.id()),
                        found.settings(),
                        Suppliers.memoize(
                                () -> narrowed(found.action().get(), history.find(slot.with(found.id())), catalog))))
                .toList();
    }

    /**
     * A statement cannot be planned while the flow has dropped its work table. The same text reads the same partitions as
     * in its last run, unless it reads a view, which may have changed.
     */
    private static Action narrowed(Action today, Optional<Attempt> last, TargetCatalog catalog) {
        if (last.isEmpty()
                || last.get().released() != null
                || !last.get().action().settings().equals(today.settings())
                || today.reads().stream().noneMatch(read -> read.certainty() == Action.Certainty.ASSUMED)
                || today.reads().stream()
                        .anyMatch(read -> catalog.definitionOfView(read.table()).isPresent())) {
            return today;
        }
        List<Action.Read> reads = today.reads().stream()
                .flatMap(read -> {
                    List<Action.Read> then = last.get().action().reads().stream()
                            .filter(other -> other.table().equals(read.table()))
                            .toList();
                    return read.certainty() == Action.Certainty.ASSUMED && !then.isEmpty()
                            ? then.stream()
                            : Stream.of(read);
                })
                .toList();
        return new Action(today.id(), today.settings(), reads, today.writes(), today.calls(), today.opaque());
    }

    /** Whether an append was made with other parameters, such as another hour, and to partitions that are left alone now. */
    boolean isBeside(Attempt append, History history) {
        return !append.written().isEmpty()
                && stages.stream()
                        .filter(stage ->
                                stage.slot.equals(append.slot().wholeStep()) && stage.hasOtherParameters(history))
                        .anyMatch(stage -> writesElsewhere(stage, append, history))
                && !isTakenOver(append, stages, history);
    }

    /** A step that has no new append has lost the old one. */
    private static boolean writesElsewhere(Stage stage, Attempt old, History history) {
        return (!old.action().appends()
                        || newAppends(stage.actions.stream(), history).findAny().isPresent())
                && stage.actions.stream().noneMatch(node -> writesWhere(node.today.get(), old));
    }

    private static boolean writesWhere(Action action, Attempt old) {
        return old.written().stream().anyMatch(ref -> action.writeOf(ref).isPresent());
    }

    /** The statement that has taken the place of an edited overwrite with dynamic partitions. */
    Optional<Slot> successorOf(Attempt edited, History history) {
        return stages.stream()
                .filter(stage -> stage.slot.equals(edited.slot().wholeStep()) && !stage.hasOtherParameters(history))
                .flatMap(stage -> stage.actions.stream())
                .filter(node -> history.find(node.slot).isEmpty()
                        && edited.written().stream()
                                .anyMatch(ref -> edited.action().overwritesDynamically(ref)
                                        && node.today.get().overwritesDynamically(ref)))
                .map(Node::slot)
                .findFirst();
    }

    /** Whether the command answers for an action that the job has no more. A part does so for its own steps and tables. */
    boolean answersFor(Attempt removed) {
        Set<TableName> tables = tablesOf(removed.action());
        return stages.stream().noneMatch(Stage::isLeftOut)
                || stages.stream()
                        .filter(stage -> !stage.isLeftOut)
                        .anyMatch(stage -> stage.slot.isOfStep(removed.slot())
                                || !stage.isSql()
                                || stage.actions.stream()
                                        .flatMap(node -> node.today.get().targets().stream())
                                        .anyMatch(ref -> tables.contains(ref.table())));
    }

    Set<Slot> slots() {
        return stages.stream()
                .flatMap(stage -> stage.actions().stream())
                .map(Node::slot)
                .collect(toSet());
    }
}
