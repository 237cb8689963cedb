-- AlterTable
ALTER TABLE "Worker" ADD COLUMN     "device" TEXT NOT NULL DEFAULT 'cpu';
