// Fit one learner: java -cp weka.jar Weka.java LEARNER RUNS SECONDS TRAIN.arff TEST.arff

import java.io.BufferedReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import weka.classifiers.Classifier;
import weka.classifiers.trees.Id3;
import weka.classifiers.trees.J48;
import weka.core.Instances;

public class Weka {
    static Instances read(String file) throws Exception {
        try (BufferedReader reader = Files.newBufferedReader(Path.of(file))) {
            Instances rows = new Instances(reader);
            rows.setClassIndex(rows.numAttributes() - 1);
            return rows;
        }
    }

    static long leaves(Classifier tree) {
        if (tree instanceof J48) {
            return (long) ((J48) tree).measureNumLeaves();
        }
        // Id3 has no count, and prints "null" for a branch that no row takes.
        return tree.toString().lines().filter(line -> line.contains(": ") && !line.endsWith(": null")).count();
    }

    public static void main(String[] arguments) throws Exception {
        Instances train = read(arguments[3]), test = read(arguments[4]);
        // This thread's time only: the compiler's and the garbage collector's threads are not charged.
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        Classifier tree = null;
        double fastest = Double.MAX_VALUE, spent = 0;
        for (int run = 0; run < Integer.parseInt(arguments[1]) && spent < Double.parseDouble(arguments[2]); run++) {
            tree = arguments[0].equals("J48") ? new J48() : new Id3();
            long start = clock.getCurrentThreadCpuTime();
            tree.buildClassifier(train);
            double seconds = (clock.getCurrentThreadCpuTime() - start) / 1e9;
            fastest = Math.min(fastest, seconds);
            spent += seconds;
        }
        double right = 0;
        for (int row = 0; row < test.numInstances(); row++) {
            right += tree.classifyInstance(test.instance(row)) == test.instance(row).classValue() ? 1 : 0;
        }
        System.out.println(fastest + " " + leaves(tree) + " " + right / test.numInstances());
    }
}
