; Counts the ways to place n queens. A board is the list of the columns taken so far, newest first.
(define safe? (lambda (column board)
  (letrec check (lambda (rest distance)
    (if rest
      (if (= (car rest) column) ()
        (if (= (* (- (car rest) column) (- (car rest) column)) (* distance distance)) ()
          (check (cdr rest) (+ distance 1))))
      1))
    (check board 1))))

(define place (lambda (n row board)
  (if (= row n) 1
    (letrec try (lambda (column)
      (if (< column n)
        (+ (if (safe? column board) (place n (+ row 1) (cons column board)) 0) (try (+ column 1)))
        0))
      (try 0)))))

(define counts (lambda (n last)
  (if (< last n) () (cons (place n 0 ()) (counts (+ n 1) last)))))

(print (counts 1 7))
