/* Microseconds of CPU that FANN takes to train on one pattern, on ANN-Miner's full graph:
 * a shortcut network with one neuron in each hidden layer. Usage: fann INPUTS HIDDEN OUTPUTS */
#include <floatfann.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROWS = 500, EPOCHS = 10, ROUNDS = 3 };

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    const unsigned inputs = atoi(argv[1]), hidden = atoi(argv[2]), outputs = atoi(argv[3]);
    unsigned *layers = calloc(hidden + 2, sizeof *layers);
    for (unsigned layer = 1; layer <= hidden; layer++) layers[layer] = 1;
    layers[0] = inputs;
    layers[hidden + 1] = outputs;
    struct fann *network = fann_create_shortcut_array(hidden + 2, layers);
    fann_set_training_algorithm(network, FANN_TRAIN_INCREMENTAL);
    fann_set_learning_rate(network, 0.05f);

    float *x = calloc(ROWS * inputs, sizeof *x), *y = calloc(ROWS * outputs, sizeof *y);
    srand(1);
    for (unsigned cell = 0; cell < ROWS * inputs; cell++) x[cell] = (float)rand() / (float)RAND_MAX;
    for (unsigned row = 0; row < ROWS; row++) y[row * outputs + rand() % outputs] = 1;

    double times[ROUNDS];
    for (unsigned round = 0; round < ROUNDS; round++) {
        fann_randomize_weights(network, -0.5f, 0.5f);
        const clock_t start = clock();
        for (unsigned step = 0; step < ROWS * EPOCHS; step++)
            fann_train(network, x + step % ROWS * inputs, y + step % ROWS * outputs);
        times[round] = (double)(clock() - start) / CLOCKS_PER_SEC * 1e6 / (ROWS * EPOCHS);
    }
    qsort(times, ROUNDS, sizeof *times, ascending);
    printf("%.4f\n", times[ROUNDS / 2]);
    return 0;
}
